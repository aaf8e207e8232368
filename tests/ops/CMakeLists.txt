onegpu_add_test(ops_test SOURCES ops_test.cpp LIBS onegpu_test_support)
