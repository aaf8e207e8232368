find_package(Vulkan REQUIRED)
onegpu_add_test(embedding_test SOURCES c_interface_test.cpp compiling_test.cpp embedding_test.cpp
                LIBS onegpu::c onegpu::tuning Vulkan::Vulkan LABELS slow)
target_include_directories(embedding_test PRIVATE ${PROJECT_SOURCE_DIR}/examples)
# The engine's instance is not the library's, so the layer is given from outside, and prints.
set_property(TEST embedding_test APPEND PROPERTY ENVIRONMENT
             VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)
set_tests_properties(embedding_test PROPERTIES FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")

add_executable(from_c from_c.c)
set_target_properties(from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_compile_definitions(from_c PRIVATE
  EXPECTED_VERSION="${PROJECT_VERSION}" RELEASED="${PROJECT_SOURCE_DIR}/tests/released/0.2.0")
target_link_libraries(from_c PRIVATE onegpu::c)
add_test(NAME from_c COMMAND from_c)
set_tests_properties(from_c PROPERTIES LABELS slow ENVIRONMENT "${onegpu_test_environment}")
