# Builds the device profiles into the library, which reads no JSON itself.

# Sets `result` to the statements that fill in `profile`, from the text that `calibrate` wrote.
function(onegpu_profile_statements result json)
  string(JSON device GET "${json}" device)
  set(text "    profile.device = \"${device}\";\n")
  string(JSON count LENGTH "${json}")
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON member MEMBER "${json}" ${index})
    if(NOT member MATCHES "^(schema_version|device|tiles|failed)$")
      string(JSON value GET "${json}" ${member})
      string(APPEND text "    profile.${member} = ${value};\n")
    endif()
  endforeach()
  string(JSON count LENGTH "${json}" tiles)
  math(EXPR last "${count} - 1")
  foreach(index RANGE ${last})
    string(JSON key MEMBER "${json}" tiles ${index})
    string(JSON tile GET "${json}" tiles ${key})
    set(figures "")
    foreach(name rate resident waiting streaming edges gathering)
      string(JSON value GET "${tile}" ${name})
      list(APPEND figures ".${name} = ${value}")
    endforeach()
    list(JOIN figures ", " figures)
    string(APPEND text "    profile.tiles[\"${key}\"] = {${figures}};\n")
  endforeach()
  set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(onegpu_embed_profiles target)
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/choice/profiles/*.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM chip)
    string(TOUPPER ${chip} chip)
    file(READ ${file} json)
    onegpu_profile_statements(statements "${json}")
    string(APPEND rows "  {\n    Profile& profile = profiles[\"${chip}\"];\n${statements}  }\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/profiles.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT "#include \"choice/profile.hpp\"

std::map<std::string, onegpu::Profile> onegpu::planning::embedded_profiles() {
  std::map<std::string, Profile> profiles;
${rows}  return profiles;
}
")
  target_sources(${target} PRIVATE ${source})
endfunction()
