onegpu_add_test(compile_test
                SOURCES compiler_test.cpp operations_test.cpp size_range_test.cpp
                        ../support/sanitizer_settings.cpp
                LIBS onegpu_tuning)
get_target_property(private_headers onegpu_kernels INCLUDE_DIRECTORIES)
target_include_directories(compile_test PRIVATE ${private_headers})
