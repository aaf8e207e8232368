add_library(onegpu_sanitizer STATIC
  code.cpp
  findings.cpp
  instrument.cpp
  layouts.cpp
  memory_instruction.cpp
  module.cpp
  pointers.cpp
  races.cpp
  runtime.cpp
  sanitizer.cpp
  source_lines.cpp
  subgroup_turns.cpp)
target_link_libraries(onegpu_sanitizer PUBLIC onegpu_verify)
target_include_directories(onegpu_sanitizer SYSTEM PRIVATE ${ONEGPU_SPIRV_DIR})
