onegpu_add_python_test(test_sanitizer)

onegpu_add_test(sanitized_library_test SOURCES library_test.cpp LIBS onegpu_test_support LABELS slow)
# The library's private headers. They come last, since the tool has an ops/ folder too.
get_target_property(private_headers onegpu_kernels INCLUDE_DIRECTORIES)
target_include_directories(sanitized_library_test PRIVATE ${private_headers})
