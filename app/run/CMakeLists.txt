add_library(onegpu_run STATIC
  attempt.cpp
  case_files.cpp
  compile_ahead.cpp
  device_subject.cpp
  device_tensor.cpp
  executor.cpp
  memory.cpp
  program.cpp
  runner.cpp
  sanitized_run.cpp
  user_kernel.cpp
  user_shader.cpp)
target_link_libraries(onegpu_run
  PUBLIC onegpu_measure onegpu_native onegpu_sanitizer onegpu_shader onegpu_verify
  PRIVATE onegpu_files)
