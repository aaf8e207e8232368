file(GLOB suites CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/suites/*.yaml)
add_custom_command(
  OUTPUT builtin_suites.inc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/suites -DOUTPUT=builtin_suites.inc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_suites.cmake
  DEPENDS ${suites} embed_suites.cmake)
add_custom_target(onegpu_builtin_suites DEPENDS builtin_suites.inc)
add_dependencies(onegpu_generated onegpu_builtin_suites)

add_library(onegpu_suite STATIC
  builtin.cpp
  conditions.cpp
  earlier_report.cpp
  guests.cpp
  input_file.cpp
  json_tree.cpp
  layer_uses.cpp
  loader.cpp
  selection.cpp
  settings.cpp
  source.cpp
  suite_reader.cpp
  suite_schema.cpp
  suite_writer.cpp
  sweep.cpp
  tree.cpp
  workload.cpp
  yaml_tree.cpp)
add_dependencies(onegpu_suite onegpu_builtin_suites)
target_include_directories(onegpu_suite PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(onegpu_suite
  PUBLIC onegpu_model
  PRIVATE onegpu_files onegpu_ops onegpu::yaml nlohmann_json::nlohmann_json)
