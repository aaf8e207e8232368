include(${PROJECT_SOURCE_DIR}/cmake/Modules.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Profiles.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Ptx.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Shaders.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Volk.cmake)

add_library(onegpu_kernels STATIC
  attention/matrix.cpp
  attention/operation.cpp
  attention/passes.cpp
  attention/plain.cpp
  attention/planner.cpp
  choice/cost.cpp
  choice/profile.cpp
  choice/selection.cpp
  conv/convolution.cpp
  conv/operation.cpp
  conv/phases.cpp
  conv/planner.cpp
  conv/products.cpp
  core/activation.cpp
  core/attention_problem.cpp
  core/conv_problem.cpp
  core/filter_problem.cpp
  core/filter_weights.cpp
  core/gemm_problem.cpp
  core/half.cpp
  core/parallel.cpp
  core/rules.cpp
  experts/direct.cpp
  experts/passes.cpp
  experts/shared_loops.cpp
  families/block_dots.cpp
  families/block_matrix.cpp
  families/block_rows.cpp
  families/block_split.cpp
  families/block_streamed.cpp
  families/columns.cpp
  families/conv_matrix.cpp
  families/conv_plain.cpp
  families/conv_units.cpp
  families/depthwise.cpp
  families/direct.cpp
  families/fallback.cpp
  families/families.cpp
  families/family.cpp
  families/fragments.cpp
  families/fused_split.cpp
  families/im2col.cpp
  families/integer.cpp
  families/matrix.cpp
  families/matrix_units.cpp
  families/plain.cpp
  families/pointwise.cpp
  families/rows.cpp
  families/sides.cpp
  families/split.cpp
  families/stem.cpp
  families/streamed.cpp
  families/strips.cpp
  families/thin.cpp
  families/thin_split.cpp
  filter/direct.cpp
  filter/fused.cpp
  filter/operation.cpp
  filter/passes.cpp
  filter/patch.cpp
  filter/planner.cpp
  filter/separable.cpp
  filter/strip.cpp
  filter/tiled.cpp
  gemm/operation.cpp
  gemm/planner.cpp
  hopper/blocks.cpp
  hopper/dense.cpp
  hopper/family.cpp
  planning/draft.cpp
  planning/packing.cpp
  planning/partial_sums.cpp
  planning/parts.cpp
  planning/pieces.cpp
  planning/product.cpp
  planning/slot.cpp
  planning/tiling.cpp
  planning/view.cpp
  planning/window_packing.cpp
  planning/windows.cpp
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

# A unity build leaves the operations and the families apart: each has the same private names.
file(GLOB planning_sources choice/*.cpp compile/*.cpp core/*.cpp planning/*.cpp trust/*.cpp)
file(GLOB pass_sources */passes.cpp attention/planner.cpp conv/convolution.cpp conv/phases.cpp
     conv/planner.cpp conv/products.cpp families/famil*.cpp families/*_units.cpp filter/planner.cpp)
file(GLOB vulkan_sources embedding/*.cpp vulkan/*.cpp)
set_source_files_properties(${planning_sources} PROPERTIES UNITY_GROUP planning)
set_source_files_properties(${pass_sources} PROPERTIES UNITY_GROUP passes)
set_source_files_properties(${vulkan_sources} PROPERTIES UNITY_GROUP vulkan)
# It renames Vulkan's functions with macros.
set_source_files_properties(vulkan/loader.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(onegpu_kernels PROPERTIES UNITY_BUILD_MODE GROUP)

add_subdirectory(compile)
add_subdirectory(embedding)
add_subdirectory(trust)
add_subdirectory(vulkan)
onegpu_add_private_volk(onegpu_kernels)
include(${PROJECT_SOURCE_DIR}/shaders/modules.cmake)
onegpu_add_module_table(onegpu_kernels)
onegpu_embed_profiles(onegpu_kernels)
