onegpu_add_test(ops_test SOURCES conv_test.cpp ops_test.cpp LIBS onegpu_test_support)
