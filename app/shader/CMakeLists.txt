add_library(onegpu_shader STATIC
  compiler.cpp
  draft.cpp
  expression.cpp
  guesses.cpp
  launch_planner.cpp
  manifest.cpp
  parameters.cpp
  pass_planner.cpp
  pass_setting.cpp
  placeholders.cpp
  shader_plan.cpp
  spirv_reflection.cpp)
target_link_libraries(onegpu_shader
  PUBLIC onegpu_kernel_source onegpu_ops onegpu_suite
  PRIVATE onegpu_files onegpu::mujs onegpu::xxhash)
target_include_directories(onegpu_shader SYSTEM PRIVATE ${ONEGPU_SPIRV_DIR})
