add_library(onegpu_run STATIC
  case_files.cpp
  device_tensor.cpp
  executor.cpp
  memory.cpp
  program.cpp
  rig.cpp
  runner.cpp)
target_link_libraries(onegpu_run PUBLIC onegpu_verify PRIVATE onegpu_measure onegpu_files)
