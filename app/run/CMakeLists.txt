add_library(onegpu_run STATIC
  case_files.cpp
  compile_ahead.cpp
  device_subject.cpp
  device_tensor.cpp
  executor.cpp
  memory.cpp
  program.cpp
  runner.cpp
  spirv_module.cpp
  spirv_reflection.cpp
  user_shader.cpp)
target_link_libraries(onegpu_run PUBLIC onegpu_measure onegpu_verify PRIVATE onegpu_files)

find_program(glslang NAMES glslang glslangValidator NAMES_PER_DIR
             HINTS ${ONEGPU_TOOLCHAIN}/bin ENV VULKAN_SDK PATH_SUFFIXES bin NO_CACHE)
set_source_files_properties(user_shader.cpp PROPERTIES
  COMPILE_DEFINITIONS ONEGPU_BUILD_GLSLANG="${glslang}")
target_include_directories(onegpu_run SYSTEM PRIVATE ${ONEGPU_SPIRV_DIR})
