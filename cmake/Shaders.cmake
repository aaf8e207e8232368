# Finds glslang, the Vulkan headers and volk, and compiles the shaders into a target.

set(ONEGPU_TOOLCHAIN "${PROJECT_SOURCE_DIR}/.toolchain" CACHE PATH
    "A prefix with glslang and Vulkan headers, tried before the system's")

# Not cached, so that a toolchain installed later is taken up.
find_program(ONEGPU_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR
             HINTS ${ONEGPU_TOOLCHAIN}/bin ENV VULKAN_SDK PATH_SUFFIXES bin NO_CACHE REQUIRED)
find_path(ONEGPU_VULKAN_DIR vulkan/vulkan_core.h
          HINTS ${ONEGPU_TOOLCHAIN} ENV VULKAN_SDK PATH_SUFFIXES include NO_CACHE REQUIRED)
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
else()
  set(ONEGPU_MATRIX_KERNELS OFF)
  message(WARNING
    "Building without matrix kernels: glslang or the Vulkan headers are too old. Put micromamba, "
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
  string(MAKE_C_IDENTIFIER ${module} symbol)
  set(header ${onegpu_spirv}/${symbol}.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${onegpu_compile_shader} ${ARGN} --vn ${symbol} ${onegpu_shaders}/${source}.comp
            -o ${header} --depfile ${header}.d
    DEPENDS ${onegpu_shaders}/${source}.comp
    DEPFILE ${header}.d
    COMMENT "Compiling shader ${module}" VERBATIM)
  set_property(DIRECTORY APPEND PROPERTY onegpu_modules ${module})
endfunction()

function(onegpu_embed_shaders target)
  include(${onegpu_shaders}/modules.cmake)
  get_property(modules DIRECTORY PROPERTY onegpu_modules)
  set(includes "")
  set(rows "")
  foreach(module IN LISTS modules)
    string(MAKE_C_IDENTIFIER ${module} symbol)
    target_sources(${target} PRIVATE ${onegpu_spirv}/${symbol}.h)
    string(APPEND includes "#include \"${symbol}.h\"\n")
    string(APPEND rows "      {\"${module}\", ${symbol}},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${onegpu_spirv}/modules.cpp CONTENT "#include \"vulkan/spirv.hpp\"
${includes}
std::span<const onegpu::vk::Module> onegpu::vk::embedded_modules() {
  static constexpr Module modules[] = {
${rows}  };
  return modules;
}
")
  target_sources(${target} PRIVATE ${onegpu_spirv}/modules.cpp)
endfunction()
