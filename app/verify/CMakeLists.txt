add_library(onegpu_verify STATIC
  address_mistakes.cpp
  assumption.cpp
  axes.cpp
  blind_spots.cpp
  blocks.cpp
  check.cpp
  compare.cpp
  diagnosis.cpp
  digest.cpp
  error_map.cpp
  examination.cpp
  examiner.cpp
  fill.cpp
  fresh_data.cpp
  inputs.cpp
  location.cpp
  mistake_search.cpp
  output_mistakes.cpp
  repeats.cpp
  right_parts.cpp
  shrink.cpp
  timed_calls.cpp)
target_link_libraries(onegpu_verify PUBLIC onegpu_ops PRIVATE onegpu::png onegpu::xxhash)
set_source_files_properties(digest.cpp PROPERTIES COMPILE_OPTIONS -O3)
