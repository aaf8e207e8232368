add_library(onegpu_kernel_source STATIC
  declarations.cpp
  host_code.cpp
  signatures.cpp
  source_files.cpp
  tokens.cpp)
target_link_libraries(onegpu_kernel_source PUBLIC onegpu_model PRIVATE onegpu_files onegpu::xxhash)
