add_library(onegpu_session STATIC
  advice.cpp
  case_claims.cpp
  device_run.cpp
  provenance.cpp
  resume.cpp
  run_record.cpp
  session.cpp
  verdict.cpp)
target_link_libraries(onegpu_session
  PUBLIC onegpu_backend onegpu_candidate onegpu_console onegpu_gate onegpu_tune onegpu_worker
  PRIVATE onegpu::xxhash)
