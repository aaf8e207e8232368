onegpu_add_test(kernel_source_test SOURCES kernel_source_test.cpp LIBS onegpu_kernel_source)
onegpu_add_python_test(test_drafts)
onegpu_add_python_test(test_opencl)

# It takes the place of NVIDIA's driver. The compiler is the real one.
add_library(onegpu_stand_in_cuda MODULE stand_in_cuda.cpp stand_in_kernels.cpp)
set_target_properties(onegpu_stand_in_cuda PROPERTIES
  OUTPUT_NAME cuda SUFFIX .so.1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-in-cuda)
file(REAL_PATH ${ONEGPU_TOOLCHAIN} toolchain)
list(APPEND onegpu_test_environment CUDA_HOME=${toolchain}-cuda)
onegpu_add_python_test(test_cuda)
