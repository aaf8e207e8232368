onegpu_add_test(properties_test
                SOURCES faults_test.cpp generators.cpp parsers_test.cpp plans_test.cpp shards_test.cpp
                        spellings_test.cpp ../kernels/shared_bytes.cpp ../verify/attention_kernel.cpp
                        ../verify/model_kernel.cpp
                LIBS onegpu_test_support onegpu_parsers onegpu_report rapidcheck)
# The library's private headers. They come last, since the tool has an ops/ folder too.
get_target_property(private_headers onegpu_kernels INCLUDE_DIRECTORIES)
target_include_directories(properties_test PRIVATE ${private_headers})
