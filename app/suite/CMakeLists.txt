file(GLOB suites CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/suites/*.yaml)
add_custom_command(
  OUTPUT builtin_suites.inc
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/suites -DOUTPUT=builtin_suites.inc
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_suites.cmake
  DEPENDS ${suites} embed_suites.cmake)
add_custom_target(onegpu_builtin_suites DEPENDS builtin_suites.inc)
add_dependencies(onegpu_generated onegpu_builtin_suites)

add_library(onegpu_suite STATIC
  benchdnn_attributes.cpp
  benchdnn_batch.cpp
  benchdnn_conv.cpp
  benchdnn_matmul.cpp
  builtin.cpp
  csv_rows.cpp
  earlier_report.cpp
  foreign.cpp
  formats.cpp
  json_tree.cpp
  loader.cpp
  log.cpp
  miopen.cpp
  rocblas.cpp
  rocblas_gemm.cpp
  selection.cpp
  settings.cpp
  source.cpp
  suite_schema.cpp
  suite_writer.cpp
  sweep.cpp
  table.cpp
  table_header.cpp
  tool_flags.cpp
  tree.cpp
  workload.cpp
  yaml_suite.cpp
  yaml_tree.cpp)
add_dependencies(onegpu_suite onegpu_builtin_suites)
target_include_directories(onegpu_suite PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(onegpu_suite
  PUBLIC onegpu_model
  PRIVATE onegpu_ops onegpu::csv onegpu::libyaml onegpu::yaml nlohmann_json::nlohmann_json)
