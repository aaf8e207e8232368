onegpu_add_test(worker_test SOURCES worker_test.cpp LIBS onegpu_worker onegpu_test_support)
target_compile_definitions(worker_test PRIVATE
  ONEGPU_BENCH="$<TARGET_FILE:onegpu-bench>"
  ONEGPU_FAULT_LAYER_DIR="${PROJECT_BINARY_DIR}/fault-layer")
add_dependencies(worker_test onegpu-bench onegpu_fault_layer)

onegpu_add_python_test(test_lost_work)
