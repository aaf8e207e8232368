add_library(onegpu_gate STATIC
  compare.cpp
  comparison_junit.cpp
  comparison_view.cpp
  differences.cpp
  outputs.cpp
  significance.cpp)
target_link_libraries(onegpu_gate PUBLIC onegpu_report PRIVATE nlohmann_json::nlohmann_json)
