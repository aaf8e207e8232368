add_library(onegpu_measure STATIC clock.cpp measure.cpp statistics.cpp stopping_rule.cpp)
target_link_libraries(onegpu_measure PUBLIC onegpu_accelerator onegpu_model)
