add_library(onegpu_tune STATIC contest.cpp tuned_run.cpp tuner.cpp tuning_view.cpp)
target_link_libraries(onegpu_tune PUBLIC onegpu_report onegpu_suite onegpu_tuning)
