# A project of its own: cmake -S examples/engine -B out -DCMAKE_PREFIX_PATH=<where onegpu is>
cmake_minimum_required(VERSION 3.25)
project(onegpu_engine_example LANGUAGES CXX)

if(NOT TARGET onegpu::kernels)
  find_package(onegpu 0.1 REQUIRED)
endif()
find_package(Vulkan 1.3 REQUIRED COMPONENTS glslangValidator)

add_custom_command(OUTPUT count_spirv.h DEPENDS count.comp VERBATIM
  COMMAND Vulkan::glslangValidator --quiet --target-env vulkan1.2 --vn count_spirv -o count_spirv.h
          ${CMAKE_CURRENT_SOURCE_DIR}/count.comp)
add_custom_target(engine_shader DEPENDS count_spirv.h)

add_executable(engine_example main.cpp)
add_dependencies(engine_example engine_shader)
target_include_directories(engine_example PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(engine_example PRIVATE onegpu::kernels Vulkan::Vulkan)
