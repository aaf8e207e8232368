onegpu_add_test(verify_test SOURCES verify_test.cpp LIBS onegpu_test_support)
