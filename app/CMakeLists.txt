# One library a folder. Headers are included by their path from here, as in "model/case.hpp".
include_directories(${CMAKE_CURRENT_SOURCE_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

onegpu_add_subdirectories()

# A unity build is the one that users wait for. No run waits for these, which compile a fifth
# faster this way.
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_FLAGS_RELEASE STREQUAL -O2)
  foreach(folder backend candidate cli console kernel_source page sanitizer session shader tune worker)
    target_compile_options(onegpu_${folder} PRIVATE -O1)
  endforeach()
endif()
