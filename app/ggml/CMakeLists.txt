# onegpu-ggml is built only where ggml is found. Its own CMake package is not used, since that asks
# for the SDKs of all its back ends, and a checkout that was built but not installed has none.
set(ONEGPU_GGML "" CACHE PATH "A prefix with ggml, or a checkout of llama.cpp built in build/")
if(ONEGPU_GGML)
  set(search PATHS ${ONEGPU_GGML} NO_DEFAULT_PATH REQUIRED)
else()
  file(REAL_PATH ${ONEGPU_TOOLCHAIN} toolchain)
  set(search HINTS ${toolchain}-ggml)
endif()
set(library_folders lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE} build/bin build/src)
find_path(ggml_headers ggml-backend.h ${search} PATH_SUFFIXES include ggml/include NO_CACHE)
find_library(ggml_library ggml ${search} PATH_SUFFIXES ${library_folders} NO_CACHE)
find_library(ggml_base_library ggml-base ${search} PATH_SUFFIXES ${library_folders} NO_CACHE)
if(NOT ggml_headers OR NOT ggml_library OR NOT ggml_base_library OR CMAKE_CROSSCOMPILING)
  message(STATUS "No ggml, so no onegpu-ggml; ONEGPU_GGML says where it is")
  return()
endif()

add_executable(onegpu-ggml
  attention.cpp
  call.cpp
  call_batch.cpp
  convolution.cpp
  epilogue.cpp
  gpu_clock.cpp
  job.cpp
  main.cpp
  precision.cpp
  product.cpp
  run_job.cpp
  timing.cpp)
target_include_directories(onegpu-ggml SYSTEM PRIVATE ${ggml_headers})
target_link_libraries(onegpu-ggml PRIVATE onegpu_arrays onegpu_measure CLI11::CLI11
                      nlohmann_json::nlohmann_json ${ggml_library} ${ggml_base_library})
onegpu_link_runtime_statically(onegpu-ggml)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # ggml may have been built on a newer system, and come with that one's libraries.
  target_link_options(onegpu-ggml PRIVATE LINKER:--allow-shlib-undefined)
endif()

file(STRINGS ${ggml_headers}/ggml.h source_precision REGEX "ggml_prec_set_src")
if(source_precision)
  set_source_files_properties(precision.cpp PROPERTIES COMPILE_DEFINITIONS HAS_PREC_SET_SRC)
endif()

# It works only with the ggml that it was built for, so no package has it.
set_target_properties(onegpu-ggml PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS onegpu-ggml COMPONENT ggml EXCLUDE_FROM_ALL)
