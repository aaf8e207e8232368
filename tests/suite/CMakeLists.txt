onegpu_add_test(suite_test
  SOURCES round_trip_test.cpp suite_test.cpp
  LIBS onegpu_import)
target_include_directories(suite_test PRIVATE ${PROJECT_SOURCE_DIR}/fuzz)
onegpu_add_python_test(test_suite_files)
