onegpu_add_test(routing_test SOURCES routing_test.cpp LIBS onegpu_test_support)
onegpu_add_test(routed_kernels_test SOURCES routed_kernels_test.cpp LIBS onegpu_test_support
                SHARDS 2 LABELS slow)
onegpu_add_python_test(test_experts)
