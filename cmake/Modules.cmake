# Builds files of bytes into the library, compressed. kernels/vulkan/modules.hpp gives them back.

include(GNUInstallDirs)

# onegpu_embed_module(NAME FILE). A command of kernels/CMakeLists.txt may make the file.
function(onegpu_embed_module name file)
  string(MAKE_C_IDENTIFIER ${name} stem)
  set(row ${CMAKE_CURRENT_BINARY_DIR}/modules/${stem}.inc)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PackModule.cmake)
  add_custom_command(
    OUTPUT ${row}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} -DINPUT=${file} -DOUTPUT=${row} -P ${script}
    DEPENDS ${file} ${script}
    COMMENT "Compressing module ${name}" VERBATIM)
  set_property(DIRECTORY APPEND PROPERTY onegpu_module_rows modules/${stem}.inc)
endfunction()

# Links liblzma statically where it can, and installs that copy, so that users need no package.
function(onegpu_link_lzma target)
  find_path(ONEGPU_lzma_INCLUDE_DIR lzma.h REQUIRED)
  find_library(ONEGPU_lzma_LIBRARY NAMES liblzma.a lzma REQUIRED)
  set(installed ${ONEGPU_lzma_LIBRARY})
  if(installed MATCHES "liblzma\\.a$")
    target_compile_definitions(${target} PRIVATE LZMA_API_STATIC)
    if(ONEGPU_INSTALL)
      install(FILES ${ONEGPU_lzma_LIBRARY} DESTINATION ${CMAKE_INSTALL_LIBDIR}/onegpu)
      set(installed $<INSTALL_PREFIX>/${CMAKE_INSTALL_LIBDIR}/onegpu/liblzma.a)
    endif()
  endif()
  target_include_directories(${target} SYSTEM PRIVATE ${ONEGPU_lzma_INCLUDE_DIR})
  target_link_libraries(${target} PRIVATE
    $<BUILD_INTERFACE:${ONEGPU_lzma_LIBRARY}> $<INSTALL_INTERFACE:${installed}>)
endfunction()

# Adds to TARGET the table of all modules that were named so far.
function(onegpu_add_module_table target)
  get_property(rows DIRECTORY PROPERTY onegpu_module_rows)
  list(TRANSFORM rows REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE includes)
  list(JOIN includes "" includes)
  file(CONFIGURE OUTPUT module_table.cpp CONTENT "#include \"vulkan/modules.hpp\"

std::span<const onegpu::vk::PackedModule> onegpu::vk::packed_modules() {
  using namespace std::string_view_literals;
  static constexpr PackedModule modules[] = {
${includes}  };
  return modules;
}
")
  list(TRANSFORM rows PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/module_table.cpp ${rows})
  onegpu_link_lzma(${target})
endfunction()
