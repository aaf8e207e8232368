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

# Every shaders/FOLDER/NAME.comp becomes the module FOLDER/NAME. One whose name starts with
# `matrix` is compiled for each input type, as FOLDER/NAME.f16 and FOLDER/NAME.bf16.
function(onegpu_embed_shaders target)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${onegpu_shaders} ${onegpu_shaders}/*/*.comp)
  file(GLOB headers CONFIGURE_DEPENDS ${onegpu_shaders}/*/*.glsl ${onegpu_shaders}/*/*.inc)
  set(includes "")
  set(rows "")
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "\\.comp$" "" stem ${source})
    set(modules ${stem})
    if(stem MATCHES "/matrix")
      if(NOT ONEGPU_MATRIX_KERNELS)
        continue()
      endif()
      set(modules ${stem}.f16 ${stem}.bf16)
    endif()
    foreach(module IN LISTS modules)
      string(MAKE_C_IDENTIFIER ${module} symbol)
      set(defines "")
      if(module MATCHES "\\.bf16$")
        set(defines -DMATRIX_BF16)
      endif()
      add_custom_command(
        OUTPUT ${onegpu_spirv}/${symbol}.h
        COMMAND ${onegpu_compile_shader} ${defines} --vn ${symbol} ${onegpu_shaders}/${source}
                -o ${onegpu_spirv}/${symbol}.h
        DEPENDS ${onegpu_shaders}/${source} ${headers}
        COMMENT "Compiling shader ${module}" VERBATIM)
      target_sources(${target} PRIVATE ${onegpu_spirv}/${symbol}.h)
      string(APPEND includes "#include \"${symbol}.h\"\n")
      string(APPEND rows "      {\"${module}\", ${symbol}},\n")
    endforeach()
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
