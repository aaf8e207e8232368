# For find_package(onegpu): defines onegpu::kernels, which needs no other package.
include(${CMAKE_CURRENT_LIST_DIR}/onegpu-targets.cmake)
