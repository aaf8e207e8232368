onegpu_add_test(filter_plan_test SOURCES plan_test.cpp LIBS onegpu::kernels GTest::gmock)
onegpu_add_python_test(test_filter_files)
onegpu_add_python_test(test_filter_shaders)

# OpenCV is the outside reference. Debian has its CMake files only in a package of all its modules.
find_path(opencv_headers opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(opencv_core opencv_core REQUIRED)
find_library(opencv_imgproc opencv_imgproc REQUIRED)
# OpenCV loads the system's C++ runtime, which may be too old for the toolchain's layer and driver.
if(EXISTS ${ONEGPU_TOOLCHAIN}/lib/libstdc++.so.6)
  list(APPEND onegpu_test_environment LD_PRELOAD=${ONEGPU_TOOLCHAIN}/lib/libstdc++.so.6)
endif()
onegpu_add_test(filter_kernels_test SOURCES kernels_test.cpp
                LIBS onegpu_test_support ${opencv_imgproc} ${opencv_core} SHARDS 2 LABELS slow)
target_include_directories(filter_kernels_test SYSTEM PRIVATE ${opencv_headers})
