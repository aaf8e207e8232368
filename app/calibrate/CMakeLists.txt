add_library(onegpu_calibrate STATIC
  calibration.cpp fit.cpp plan_timer.cpp profile_trial.cpp stored_profile.cpp timings_file.cpp)
target_link_libraries(onegpu_calibrate
  PUBLIC onegpu_run PRIVATE onegpu_measure onegpu_report onegpu_tuning onegpu::xxhash)
