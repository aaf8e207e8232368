add_library(onegpu_verify STATIC
  blocks.cpp
  check.cpp
  compare.cpp
  diagnosis.cpp
  digest.cpp
  error_map.cpp
  examination.cpp
  fill.cpp
  inputs.cpp
  location.cpp
  repeats.cpp
  shrink.cpp)
target_link_libraries(onegpu_verify PUBLIC onegpu_ops PRIVATE onegpu::png onegpu::xxhash)
set_source_files_properties(digest.cpp PROPERTIES COMPILE_OPTIONS -O3)
