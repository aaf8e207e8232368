# How every target of the project is compiled.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if(MSVC)
  add_compile_options(/fp:precise /utf-8)
else()
  # Deterministic mode is defined by separately rounded products and sums.
  add_compile_options(-ffp-contract=off -Wall -Wextra -Wno-missing-field-initializers)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC 12 reports it inside std::string.
endif()
if(MINGW)
  # GCC cannot align Windows's stack for AVX, and yet spills to it as if it had.
  add_compile_options(-Wa,-muse-unaligned-vector-move)
endif()

# With CMAKE_UNITY_BUILD, a target's files are compiled as one, so their private names must differ.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# The program then runs without the C++ runtime, and a driver can load a newer one of its own.
function(onegpu_link_runtime_statically target)
  if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections)
  elseif(MINGW)
    target_link_options(${target} PRIVATE -static)
  endif()
endfunction()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC spends a tenth of a unity file's time collecting garbage, to save a fifth of its memory.
  add_compile_options($<$<BOOL:$<TARGET_PROPERTY:UNITY_BUILD>>:--param=ggc-min-heapsize=1048576>)
endif()

find_program(ONEGPU_CCACHE ccache)
if(ONEGPU_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base directory, clones in different folders share their objects.
  # The depend mode spares each miss a run of the preprocessor.
  # The sloppiness is what it needs to cache files that have a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1
      CCACHE_SLOPPINESS=pch_defines,time_macros ${ONEGPU_CCACHE})
  set(CMAKE_C_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()
