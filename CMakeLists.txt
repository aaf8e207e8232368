cmake_minimum_required(VERSION 3.25)
project(onegpu
  VERSION 0.3.0
  DESCRIPTION "Verified, timed GEMM, convolution and image filters on Vulkan"
  LANGUAGES C CXX)

option(ONEGPU_BUILD_TOOL "Build onegpu-bench as well as the library" ${PROJECT_IS_TOP_LEVEL})
option(ONEGPU_INSTALL "Add the rules that install and package" ${PROJECT_IS_TOP_LEVEL})
option(ONEGPU_BUILD_C "Build libonegpu.so, the C interface" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
option(ONEGPU_BUILD_TUNING "Build onegpu::tuning, which needs nlohmann_json, without the tool" OFF)
cmake_dependent_option(ONEGPU_BUILD_TESTS "Build the tests" ON ONEGPU_BUILD_TOOL OFF)

include(cmake/Compiler.cmake)
if(SKBUILD AND CMAKE_HOST_LINUX)
  execute_process(COMMAND bash ${PROJECT_SOURCE_DIR}/scripts/setup-for-pip)
endif()

add_subdirectory(kernels)
if(ONEGPU_BUILD_C OR ONEGPU_BUILD_TESTS)
  add_subdirectory(kernels/c)
endif()
if(ONEGPU_BUILD_TUNING OR ONEGPU_BUILD_C OR ONEGPU_BUILD_TOOL)
  add_subdirectory(kernels/tuning)
endif()

if(ONEGPU_BUILD_TOOL)
  include(cmake/Dependencies.cmake)
  add_custom_target(onegpu_generated)  # The files that sources include and the build makes.
  add_subdirectory(app)
  add_subdirectory(fuzz)
  include(cmake/BundledTools.cmake)
  include(cmake/TestEnvironment.cmake)
endif()

if(ONEGPU_BUILD_TESTS)
  enable_testing()
  set(CMAKE_UNITY_BUILD OFF)  # Test files share many names.
  add_subdirectory(benchmarks)
  add_subdirectory(examples)
  add_subdirectory(examples/engine)
  add_dependencies(onegpu_generated engine_shader)
  add_subdirectory(tests)
endif()

if(ONEGPU_INSTALL)
  include(cmake/Install.cmake)
endif()
