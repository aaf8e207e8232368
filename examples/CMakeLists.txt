# A project of its own: cmake -S examples -B out -DCMAKE_PREFIX_PATH=<where onegpu is installed>
cmake_minimum_required(VERSION 3.25)
project(onegpu_examples LANGUAGES CXX)

if(NOT TARGET onegpu::kernels)
  find_package(onegpu 0.1 REQUIRED)
endif()

foreach(example IN ITEMS gemm conv)
  add_executable(${example}_example ${example}.cpp)
  target_link_libraries(${example}_example PRIVATE onegpu::kernels)
endforeach()
