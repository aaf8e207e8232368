add_library(onegpu_calibrate STATIC calibration.cpp fit.cpp plan_timer.cpp timings_file.cpp)
target_link_libraries(onegpu_calibrate PUBLIC onegpu_run PRIVATE onegpu_measure onegpu_report)
