target_sources(onegpu_test_support PRIVATE cases.cpp device_test.cpp random_problems.cpp)
target_link_libraries(onegpu_test_support
                      PUBLIC onegpu_platform onegpu_run GTest::gmock PRIVATE onegpu_files)
target_precompile_headers(onegpu_test_support PRIVATE prefix.hpp)
# Nothing refers to it, so it would not be taken from the archive.
add_library(onegpu_sanitizer_settings OBJECT sanitizer_settings.cpp)
target_sources(onegpu_test_support INTERFACE $<TARGET_OBJECTS:onegpu_sanitizer_settings>)

# A Vulkan layer that makes the driver under it fail on demand.
find_path(vulkan_headers vulkan/vk_layer.h
          HINTS ${ONEGPU_TOOLCHAIN} ENV VULKAN_SDK PATH_SUFFIXES include NO_CACHE REQUIRED)
add_library(onegpu_fault_layer MODULE fault_layer.cpp)
target_include_directories(onegpu_fault_layer SYSTEM PRIVATE ${vulkan_headers})
set(unsanitized $<$<CXX_COMPILER_ID:GNU,Clang>:-fno-sanitize=all>)
target_compile_options(onegpu_fault_layer PRIVATE ${unsanitized})
target_link_options(onegpu_fault_layer PRIVATE ${unsanitized})
file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/fault-layer/faults.json CONTENT [[
{"file_format_version": "1.1.0",
 "layer": {"name": "VK_LAYER_ONEGPU_faults", "type": "GLOBAL", "api_version": "1.3.0",
           "library_path": "$<TARGET_FILE:onegpu_fault_layer>",
           "implementation_version": "1", "description": "Fails as ONEGPU_FAULT says",
           "functions": {"vkGetInstanceProcAddr": "faults_instance_function",
                         "vkGetDeviceProcAddr": "faults_device_function"}}}
]])
