add_library(onegpu_report STATIC
  benchmark_json.cpp
  csv.cpp
  journal.cpp
  json_reader.cpp
  json_text.cpp
  json_writer.cpp
  junit.cpp
  model_totals.cpp
  models.cpp
  narrowing.cpp
  outputs.cpp
  ranking.cpp
  report.cpp
  run_view.cpp
  shard.cpp
  summary.cpp
  table.cpp
  terminal.cpp
  text.cpp
  tool.cpp
  totals_view.cpp)
target_include_directories(onegpu_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(onegpu_report
  PUBLIC onegpu_model onegpu_files
  PRIVATE nlohmann_json::nlohmann_json onegpu::pugixml onegpu::utf8proc onegpu::xxhash)

add_custom_target(onegpu_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE_DIR=${PROJECT_SOURCE_DIR}
          -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/commit.inc -P ${PROJECT_SOURCE_DIR}/cmake/Commit.cmake
  BYPRODUCTS commit.inc
  COMMENT "Re-checking the commit")
add_dependencies(onegpu_report onegpu_commit)
add_dependencies(onegpu_generated onegpu_commit)
set_source_files_properties(tool.cpp PROPERTIES
  COMPILE_DEFINITIONS ONEGPU_VERSION="${PROJECT_VERSION}")
