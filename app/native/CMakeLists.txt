add_library(onegpu_native STATIC
  arguments.cpp
  cuda/api.cpp
  cuda/commands.cpp
  cuda/driver.cpp
  cuda/module.cpp
  cuda/nvrtc.cpp
  driver.cpp
  opencl/api.cpp
  opencl/commands.cpp
  opencl/devices.cpp
  opencl/driver.cpp
  opencl/module.cpp
  parameter_types.cpp
  steps.cpp
  widened_memory.cpp)
target_link_libraries(onegpu_native
  PUBLIC onegpu_accelerator onegpu_shader
  PRIVATE onegpu_platform)
