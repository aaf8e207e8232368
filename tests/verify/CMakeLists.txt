onegpu_add_test(verify_test SOURCES eight_bits_test.cpp model_kernel.cpp passes_test.cpp
                sharpness_test.cpp verify_test.cpp LIBS onegpu_test_support SHARDS 2)
onegpu_add_test(attention_check_test SOURCES attention_kernel.cpp attention_test.cpp
                LIBS onegpu_test_support)
onegpu_add_test(diagnosis_test SOURCES diagnosis_test.cpp true_patterns_test.cpp
                LIBS onegpu_test_support SHARDS 2)
onegpu_add_python_test(test_types)
onegpu_add_python_test(test_quantised)
onegpu_add_python_test(test_convolution)
onegpu_add_python_test(test_earned_passes)
onegpu_add_python_test(test_attention)
