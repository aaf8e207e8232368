include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Volk.cmake)

add_library(onegpu_kernels STATIC
  core/activation.cpp
  core/conv_problem.cpp
  core/filter_problem.cpp
  core/filter_weights.cpp
  core/gemm_problem.cpp
  core/half.cpp
  core/rules.cpp
  ops/conv.cpp
  ops/conv_passes.cpp
  ops/conv_table.cpp
  ops/cost.cpp
  ops/depthwise.cpp
  ops/draft.cpp
  ops/filter.cpp
  ops/filter_passes.cpp
  ops/filter_table.cpp
  ops/gemm.cpp
  ops/gemm_table.cpp
  ops/packing.cpp
  ops/product.cpp
  ops/selection.cpp
  ops/tiling.cpp
  ops/variant.cpp
  operations.cpp)
add_library(onegpu::kernels ALIAS onegpu_kernels)

set_target_properties(onegpu_kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_features(onegpu_kernels PUBLIC cxx_std_20)
target_compile_definitions(onegpu_kernels PRIVATE
  ONEGPU_MATRIX_KERNELS=$<BOOL:${ONEGPU_MATRIX_KERNELS}>)
target_include_directories(onegpu_kernels
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders)
target_link_libraries(onegpu_kernels PRIVATE ${CMAKE_DL_LIBS})

add_subdirectory(trust)
add_subdirectory(vulkan)
onegpu_add_private_volk(onegpu_kernels)
onegpu_embed_shaders(onegpu_kernels)
