target_sources(onegpu_kernels PRIVATE
  adapter.cpp
  allocation.cpp
  command_list.cpp
  dead_calls.cpp
  descriptors.cpp
  device.cpp
  encoder.cpp
  features.cpp
  instance.cpp
  loader.cpp
  modules.cpp
  opened_gpu.cpp
  pipeline_folder.cpp
  pipelines.cpp
  plan_recording.cpp
  properties.cpp
  ptx.cpp
  recording.cpp
  regions.cpp
  shader.cpp
  spirv.cpp
  timestamps.cpp)

find_path(ONEGPU_SPIRV_DIR spirv/unified1/spirv.hpp
          HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)
target_include_directories(onegpu_kernels SYSTEM PRIVATE ${ONEGPU_SPIRV_DIR})
