onegpu_add_test(ops_test SOURCES block_decoders_test.cpp conv_test.cpp ops_test.cpp LIBS onegpu_test_support)
