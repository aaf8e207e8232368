onegpu_add_test(drivers_test SOURCES driver_rules_test.cpp pipeline_folder_test.cpp trust_test.cpp
                LIBS onegpu_test_support)
get_target_property(private_headers onegpu_kernels INCLUDE_DIRECTORIES)
target_include_directories(drivers_test PRIVATE ${private_headers})
target_compile_definitions(drivers_test PRIVATE
  ONEGPU_FAULT_LAYER_DIR="${PROJECT_BINARY_DIR}/fault-layer")
add_dependencies(drivers_test onegpu_fault_layer)

onegpu_add_python_test(test_known_answers)
onegpu_add_python_test(test_driver_script)

onegpu_add_test(chips_test SOURCES chips_test.cpp LIBS onegpu_ops onegpu_suite nlohmann_json::nlohmann_json
                LABELS slow)
target_include_directories(chips_test PRIVATE ${private_headers})

add_executable(onegpu-driver-probe probe.cpp)
target_link_libraries(onegpu-driver-probe PRIVATE onegpu_ops onegpu_suite nlohmann_json::nlohmann_json)
set_target_properties(onegpu-driver-probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
onegpu_link_runtime_statically(onegpu-driver-probe)
