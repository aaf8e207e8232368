add_library(onegpu_peaks STATIC limits.cpp peaks.cpp probes.cpp)
target_link_libraries(onegpu_peaks PUBLIC onegpu_run PRIVATE onegpu_measure onegpu_report)
