add_library(onegpu_process STATIC subprocess.cpp)
target_link_libraries(onegpu_process PUBLIC onegpu_model)
