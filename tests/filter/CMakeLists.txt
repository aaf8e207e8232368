onegpu_add_test(filter_plan_test SOURCES plan_test.cpp LIBS onegpu::kernels GTest::gmock)

# OpenCV is the outside reference. Debian has its CMake files only in a package of all its modules.
find_path(opencv_headers opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(opencv_core opencv_core REQUIRED)
find_library(opencv_imgproc opencv_imgproc REQUIRED)
onegpu_add_test(filter_kernels_test SOURCES kernels_test.cpp
                LIBS onegpu_test_support ${opencv_imgproc} ${opencv_core} SHARDS 2 LABELS slow)
target_include_directories(filter_kernels_test SYSTEM PRIVATE ${opencv_headers})

onegpu_add_python_test(test_filter_files)
onegpu_add_python_test(test_filter_shaders)
