# One library a folder. Headers are included by their path from here, as in "model/case.hpp".
include_directories(${CMAKE_CURRENT_SOURCE_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

onegpu_add_subdirectories()
