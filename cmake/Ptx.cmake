# Compiles the kernels for NVIDIA's Hopper from CUDA C++ to PTX, where nvcc 12 or newer is found.

option(ONEGPU_HOPPER_KERNELS "Build the hopper-* families where nvcc is found" ON)
if(ONEGPU_HOPPER_KERNELS)
  find_program(ONEGPU_NVCC nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin NO_CACHE)
endif()

set(onegpu_ptx ${PROJECT_BINARY_DIR}/ptx)
set(onegpu_compile_ptx ${ONEGPU_NVCC} -std=c++20 -ptx -arch=compute_90a)
set(ONEGPU_HAS_PTX OFF CACHE INTERNAL "")
if(ONEGPU_NVCC)
  # An nvcc may be too old for Hopper, or refuse this system's C++ compiler.
  file(WRITE ${onegpu_ptx}/probe.cu "__global__ void run() {}\n")
  execute_process(COMMAND ${onegpu_compile_ptx} probe.cu WORKING_DIRECTORY ${onegpu_ptx}
                  RESULT_VARIABLE nvcc_fails OUTPUT_QUIET ERROR_QUIET)
  if(NOT nvcc_fails)
    set(ONEGPU_HAS_PTX ON CACHE INTERNAL "")
    get_filename_component(cuda_programs ${ONEGPU_NVCC} DIRECTORY)
    set(ONEGPU_PTXAS ${cuda_programs}/ptxas CACHE INTERNAL "For the tests")
  endif()
endif()
message(STATUS "Kernels for Hopper, which need nvcc: ${ONEGPU_HAS_PTX}")

# onegpu_ptx_module(NAME TILES ROWSxCOLUMNS...)
# Compiles shaders/NAME.cu into a module for each tile, such as NAME.128x256.
function(onegpu_ptx_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "TILES")
  if(NOT ONEGPU_HAS_PTX)
    return()
  endif()
  set(source ${PROJECT_SOURCE_DIR}/shaders/${name}.cu)
  foreach(tile IN LISTS arg_TILES)
    string(REGEX REPLACE "(.+)x(.+)" "-DROWS=\\1;-DCOLUMNS=\\2" sides ${tile})
    string(MAKE_C_IDENTIFIER ${name}.${tile} stem)
    set(ptx ${onegpu_ptx}/${stem}.ptx)
    add_custom_command(
      OUTPUT ${ptx}
      COMMAND ${onegpu_compile_ptx} ${sides} -I${PROJECT_SOURCE_DIR}/shaders ${source}
              -o ${ptx} -MMD -MF ${ptx}.d
      DEPENDS ${source}
      DEPFILE ${ptx}.d
      COMMENT "Compiling kernel ${name}.${tile}" VERBATIM)
    onegpu_embed_module(${name}.${tile} ${ptx})
  endforeach()
endfunction()
