add_library(onegpu_worker STATIC isolated_runner.cpp messages.cpp worker.cpp)
target_link_libraries(onegpu_worker
  PUBLIC onegpu_calibrate onegpu_peaks onegpu_platform onegpu_report onegpu_run onegpu_tuning
         nlohmann_json::nlohmann_json)
