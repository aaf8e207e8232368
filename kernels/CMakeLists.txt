add_library(onegpu_kernels INTERFACE)
add_library(onegpu::kernels ALIAS onegpu_kernels)
target_include_directories(onegpu_kernels INTERFACE include)
