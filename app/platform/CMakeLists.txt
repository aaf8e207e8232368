add_library(onegpu_platform STATIC
  durable_file.cpp
  file_lock.cpp
  host.cpp
  shared_library.cpp
  signals.cpp
  subprocess.cpp)
target_link_libraries(onegpu_platform PRIVATE onegpu::fmt onegpu::xxhash ${CMAKE_DL_LIBS})
