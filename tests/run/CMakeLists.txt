onegpu_add_test(runner_test SOURCES broken_shaders_test.cpp runner_test.cpp user_shaders_test.cpp
                LIBS onegpu_test_support onegpu_files onegpu::png)
target_compile_definitions(runner_test PRIVATE ONEGPU_FAULT_LAYER_DIR="${PROJECT_BINARY_DIR}/fault-layer")
add_dependencies(runner_test onegpu_fault_layer)

onegpu_add_test(other_devices_test SOURCES other_devices_test.cpp LIBS onegpu_test_support LABELS slow)
target_compile_definitions(other_devices_test PRIVATE
  ONEGPU_FAULT_LAYER_DIR="${PROJECT_BINARY_DIR}/fault-layer")
add_dependencies(other_devices_test onegpu_fault_layer)

# It reads no file of the project, so it can be copied to another machine.
onegpu_add_test(variants_test SOURCES every_variant_test.cpp shipped_faults_test.cpp
                thin_products_test.cpp typed_kernels_test.cpp unsuited_data_test.cpp variants_test.cpp
                LIBS onegpu_test_support SHARDS 4 LABELS slow)

onegpu_add_python_test(test_verification LABELS slow)
onegpu_add_python_test(test_drivers)
