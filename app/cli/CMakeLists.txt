file(GLOB commands CONFIGURE_DEPENDS *_command.cpp)
add_library(onegpu_cli STATIC
  ${commands}
  allotment.cpp
  case_flags.cpp
  command.cpp
  commands.cpp
  device_choice.cpp
  guest_options.cpp
  help.cpp
  parser.cpp
  report_files.cpp
  run_options.cpp
  running.cpp
  workload_files.cpp)
target_link_libraries(onegpu_cli
  PUBLIC onegpu_calibrate onegpu_import onegpu_page onegpu_session onegpu_survey
  PRIVATE CLI11::CLI11)

add_executable(onegpu-bench main.cpp)
target_link_libraries(onegpu-bench PRIVATE onegpu_cli)
onegpu_link_runtime_statically(onegpu-bench)
