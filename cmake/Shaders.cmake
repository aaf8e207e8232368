# Finds glslang, the Vulkan headers and volk, and compiles shaders into modules.

set(ONEGPU_TOOLCHAIN "${PROJECT_SOURCE_DIR}/.toolchain" CACHE PATH
    "A prefix with glslang and Vulkan headers, tried before the system's")

# Not cached, so that a toolchain installed later is taken up.
find_program(ONEGPU_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR
             HINTS ${ONEGPU_TOOLCHAIN}/bin ENV VULKAN_SDK PATH_SUFFIXES bin NO_CACHE REQUIRED)
# The toolchain's headers serve every platform, and also come before a cross build's prefix.
find_path(ONEGPU_VULKAN_DIR vulkan/vulkan_core.h PATHS ${ONEGPU_TOOLCHAIN}/include
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
find_path(ONEGPU_VULKAN_DIR vulkan/vulkan_core.h
          HINTS ENV VULKAN_SDK PATH_SUFFIXES include NO_CACHE REQUIRED)
find_path(ONEGPU_VOLK_DIR volk.c
          HINTS ENV VULKAN_SDK PATH_SUFFIXES include include/volk REQUIRED)

set(onegpu_shaders ${PROJECT_SOURCE_DIR}/shaders)
set(onegpu_spirv ${PROJECT_BINARY_DIR}/spirv)
set(onegpu_compile_shader ${ONEGPU_GLSLANG} --quiet --target-env vulkan1.3 -I${onegpu_shaders})

# Matrix kernels need a glslang and headers that know cooperative matrices and bf16.
file(WRITE ${onegpu_spirv}/probe.comp "#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_EXT_bfloat16 : require
void main() {}
")
execute_process(COMMAND ${onegpu_compile_shader} probe.comp -o probe.spv
                WORKING_DIRECTORY ${onegpu_spirv} RESULT_VARIABLE old_glslang OUTPUT_QUIET)
file(STRINGS ${ONEGPU_VULKAN_DIR}/vulkan/vulkan_core.h new_headers
     REGEX "define VK_KHR_shader_bfloat16")
if(new_headers AND NOT old_glslang)
  set(ONEGPU_MATRIX_KERNELS ON)
  find_program(ONEGPU_SPIRV_OPT spirv-opt
               HINTS ${ONEGPU_TOOLCHAIN}/bin ENV VULKAN_SDK PATH_SUFFIXES bin NO_CACHE REQUIRED)
else()
  set(ONEGPU_MATRIX_KERNELS OFF)
  message(WARNING
    "Building without tensor-core kernels: glslang or the Vulkan headers are too old. Put micromamba, "
    "mamba or conda on PATH and use scripts/run, or set ONEGPU_TOOLCHAIN to a prefix with glslang "
    "15.4 and Vulkan headers 1.4.311 or newer.")
endif()

# onegpu_module(NAME [SOURCE name] [DEFINE macro] [ELEMENTS type...] [NEEDS_TOOLCHAIN] [OPTIMISED])
# Compiles shaders/NAME.comp, or SOURCE, into the module NAME. With ELEMENTS it is for matrix units:
# there is a module NAME.f16, compiled with ELEMENT_F16, and so on. A build with an old glslang
# leaves those out, and those that say NEEDS_TOOLCHAIN. With OPTIMISED, glslang inlines the calls
# and takes the structs apart, without which NVIDIA's compiler leaves some loops rolled.
function(onegpu_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "NEEDS_TOOLCHAIN;OPTIMISED" "SOURCE;DEFINE" "ELEMENTS")
  if((arg_ELEMENTS OR arg_NEEDS_TOOLCHAIN) AND NOT ONEGPU_MATRIX_KERNELS)
    return()
  endif()
  if(NOT arg_SOURCE)
    set(arg_SOURCE ${name})
  endif()
  list(TRANSFORM arg_DEFINE PREPEND -D OUTPUT_VARIABLE flags)
  if(arg_OPTIMISED)
    list(APPEND flags -Os)
  endif()
  foreach(element IN LISTS arg_ELEMENTS)
    string(TOUPPER ELEMENT_${element} element_macro)
    onegpu_compile_module(${name}.${element} ${arg_SOURCE} ${flags} -D${element_macro})
  endforeach()
  if(NOT arg_ELEMENTS)
    onegpu_compile_module(${name} ${arg_SOURCE} ${flags})
  endif()
endfunction()

# onegpu_compile_module(MODULE SOURCE [FLAG...])
function(onegpu_compile_module module source)
  string(MAKE_C_IDENTIFIER ${module} stem)
  set(binary ${onegpu_spirv}/${stem}.spv)
  set(flags ${ARGN})
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/OptimiseBf16.cmake)
  set(optimise)
  if(-Os IN_LIST flags AND -DELEMENT_BF16 IN_LIST flags)
    list(REMOVE_ITEM flags -Os)
    set(optimise DEPENDS ${script} COMMAND
        ${CMAKE_COMMAND} -DMODULE=${binary} -DSPIRV_OPT=${ONEGPU_SPIRV_OPT} -P ${script})
  endif()
  add_custom_command(
    OUTPUT ${binary}
    COMMAND ${onegpu_compile_shader} ${flags} ${onegpu_shaders}/${source}.comp
            -o ${binary} --depfile ${binary}.d
    ${optimise}
    DEPENDS ${onegpu_shaders}/${source}.comp
    DEPFILE ${binary}.d
    COMMENT "Compiling shader ${module}" VERBATIM)
  onegpu_embed_module(${module} ${binary})
endfunction()
