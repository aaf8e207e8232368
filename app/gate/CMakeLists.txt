add_library(onegpu_gate STATIC
  compare.cpp
  comparison_json.cpp
  comparison_junit.cpp
  comparison_view.cpp
  coverage.cpp
  differences.cpp
  outputs.cpp
  result_pair.cpp
  significance.cpp
  totals.cpp)
target_link_libraries(onegpu_gate PUBLIC onegpu_report PRIVATE nlohmann_json::nlohmann_json)
