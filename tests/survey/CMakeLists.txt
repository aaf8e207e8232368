onegpu_add_test(survey_test SOURCES survey_test.cpp ../support/sanitizer_settings.cpp
                LIBS onegpu_survey)
target_compile_definitions(survey_test PRIVATE
  ONEGPU_BENCH="$<TARGET_FILE:onegpu-bench>"
  ONEGPU_FAULT_LAYER_DIR="${PROJECT_BINARY_DIR}/fault-layer")
add_dependencies(survey_test onegpu-bench onegpu_fault_layer)

onegpu_add_python_test(test_survey)
