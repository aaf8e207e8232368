onegpu_add_test(kernels_test SOURCES arithmetic_test.cpp command_list_test.cpp conv_test.cpp
                modules_test.cpp plain_conv.cpp planner_test.cpp shared_bytes.cpp
                shared_memory_test.cpp
                LIBS onegpu_test_support onegpu_tuning)
# The library's private headers. They come last, since the tool has an ops/ folder too.
get_target_property(private_headers onegpu_kernels INCLUDE_DIRECTORIES)
target_include_directories(kernels_test PRIVATE ${private_headers})

onegpu_add_test(attention_kernels_test SOURCES attention_test.cpp LIBS onegpu_test_support LABELS slow)
target_include_directories(attention_kernels_test PRIVATE ${private_headers})

onegpu_add_test(hopper_test SOURCES hopper_test.cpp LIBS onegpu_test_support LABELS slow)
target_include_directories(hopper_test PRIVATE ${private_headers})
target_compile_definitions(hopper_test PRIVATE ONEGPU_PTXAS="${ONEGPU_PTXAS}"
  ONEGPU_H100_TIMINGS="${PROJECT_SOURCE_DIR}/kernels/choice/timings/h100.json")
