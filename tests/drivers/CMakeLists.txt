onegpu_add_test(drivers_test SOURCES driver_rules_test.cpp trust_test.cpp LIBS onegpu::kernels)
get_target_property(private_headers onegpu_kernels INCLUDE_DIRECTORIES)
target_include_directories(drivers_test PRIVATE ${private_headers})
target_compile_definitions(drivers_test PRIVATE
  ONEGPU_FAULT_LAYER_DIR="${PROJECT_BINARY_DIR}/fault-layer")
add_dependencies(drivers_test onegpu_fault_layer)

onegpu_add_python_test(test_known_answers LABELS slow)
