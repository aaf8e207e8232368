# The tool's dependencies, as the targets Threads::Threads, CLI11::CLI11,
# nlohmann_json::nlohmann_json and onegpu::NAME for each name below.
# They are header-only or static where the system offers that, so that the tool is one file.

find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

find_package(fmt 9 REQUIRED)
if(fmt_VERSION_MAJOR EQUAL 9)
  add_library(onegpu_fmt STATIC ${CMAKE_CURRENT_LIST_DIR}/static_fmt.cpp)
  target_include_directories(onegpu_fmt SYSTEM
    PUBLIC $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
  add_library(onegpu::fmt ALIAS onegpu_fmt)
else()
  add_library(onegpu::fmt ALIAS fmt::fmt-header-only)
endif()

# onegpu_import(NAME HEADER file [LIBRARIES name...]) defines onegpu::NAME.
function(onegpu_import name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER" "LIBRARIES")
  add_library(onegpu::${name} INTERFACE IMPORTED)
  find_path(ONEGPU_${name}_INCLUDE_DIR ${arg_HEADER} REQUIRED)
  target_include_directories(onegpu::${name} INTERFACE ${ONEGPU_${name}_INCLUDE_DIR})
  foreach(library IN LISTS arg_LIBRARIES)
    find_library(ONEGPU_${library}_LIBRARY NAMES lib${library}.a lib${library}_a.a ${library} REQUIRED)
    target_link_libraries(onegpu::${name} INTERFACE ${ONEGPU_${library}_LIBRARY})
  endforeach()
endfunction()

if(VCPKG_TOOLCHAIN)
  find_library(ONEGPU_z_LIBRARY NAMES z zs zlib)  # Its name depends on the release.
endif()
onegpu_import(yaml HEADER yaml.h LIBRARIES yaml)
onegpu_import(csv HEADER csv.h LIBRARIES csv)
onegpu_import(png HEADER png.h LIBRARIES png16 z)
onegpu_import(pugixml HEADER pugixml.hpp LIBRARIES pugixml)
onegpu_import(utf8proc HEADER utf8proc.h LIBRARIES utf8proc)
onegpu_import(mujs HEADER mujs.h LIBRARIES mujs)
onegpu_import(xxhash HEADER xxhash.h LIBRARIES xxhash)
onegpu_import(highway HEADER hwy/highway.h)
onegpu_import(uv HEADER uv.h LIBRARIES uv)
target_link_libraries(onegpu::uv INTERFACE Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
  target_link_libraries(onegpu::uv INTERFACE dbghelp iphlpapi psapi userenv ws2_32)
  target_compile_definitions(onegpu::utf8proc INTERFACE UTF8PROC_STATIC)
endif()

# The package's own header-only target links the shared fmt.
onegpu_import(spdlog HEADER spdlog/spdlog.h)
target_link_libraries(onegpu::spdlog INTERFACE onegpu::fmt Threads::Threads)
target_compile_definitions(onegpu::spdlog INTERFACE SPDLOG_FMT_EXTERNAL)

# Adds every folder of the current one that has a CMakeLists.txt.
function(onegpu_add_subdirectories)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
