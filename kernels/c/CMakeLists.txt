# libonegpu.so: the C interface, with the library and the C++ runtime inside it.
add_library(onegpu_c SHARED
  calls.cpp devices.cpp facts.cpp problem_structs.cpp problems.cpp status.cpp)
set_source_files_properties(facts.cpp PROPERTIES
  COMPILE_DEFINITIONS ONEGPU_VERSION="${PROJECT_VERSION}")
add_library(onegpu::c ALIAS onegpu_c)
set_target_properties(onegpu_c PROPERTIES
  OUTPUT_NAME onegpu EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0
  WINDOWS_EXPORT_ALL_SYMBOLS ON)
target_include_directories(onegpu_c
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels/include>)
get_directory_property(vulkan_headers DIRECTORY ${PROJECT_SOURCE_DIR}/kernels
                       DEFINITION ONEGPU_VULKAN_DIR)
target_include_directories(onegpu_c SYSTEM PRIVATE ${vulkan_headers})
target_link_libraries(onegpu_c PRIVATE onegpu_tuning)
onegpu_link_runtime_statically(onegpu_c)

if(CMAKE_SYSTEM_NAME STREQUAL Linux OR MINGW)
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: onegpu_*; local: *; };\n")
  # The second option hides the private copy of volk, whose names have the same prefix.
  target_link_options(onegpu_c PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map LINKER:--exclude-libs,ALL)
endif()
