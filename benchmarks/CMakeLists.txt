# Google Benchmark is a shared library on Debian, so it stays out of the tool.
find_package(benchmark REQUIRED)

add_executable(onegpu-microbench microbench.cpp)
target_include_directories(onegpu-microbench PRIVATE ${PROJECT_SOURCE_DIR}/app)
target_link_libraries(onegpu-microbench PRIVATE onegpu_run benchmark::benchmark)
set_target_properties(onegpu-microbench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

find_package(Vulkan REQUIRED)
add_executable(onegpu-recording-bench recording_bench.cpp)
target_include_directories(onegpu-recording-bench PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(onegpu-recording-bench PRIVATE onegpu::kernels Vulkan::Vulkan benchmark::benchmark)
set_target_properties(onegpu-recording-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
