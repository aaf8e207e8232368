// The prelude of shaders that use matrix units, for any fragment shape and subgroup size.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#pragma use_vulkan_memory_model

#ifdef MATRIX_BF16
#extension GL_EXT_bfloat16 : require
#define Element bfloat16_t
#define element_from_bits uintBitsToBFloat16EXT
#define bits_of_element bfloat16BitsToUintEXT
#else
#define Element float16_t
#define element_from_bits uint16BitsToFloat16
#define bits_of_element float16BitsToUint16
#endif

#include "common/prelude.glsl"

#define FragmentA coopmat<Element, gl_ScopeSubgroup, FRAGMENT_M, FRAGMENT_K, gl_MatrixUseA>
#define FragmentB coopmat<Element, gl_ScopeSubgroup, FRAGMENT_K, FRAGMENT_N, gl_MatrixUseB>
#define FragmentSums coopmat<float, gl_ScopeSubgroup, FRAGMENT_M, FRAGMENT_N, gl_MatrixUseAccumulator>
const int ROW_MAJOR = gl_CooperativeMatrixLayoutRowMajor;
const int COLUMN_MAJOR = gl_CooperativeMatrixLayoutColumnMajor;

// A subgroup holds PART_M x PART_N sums.
const uint FRAGMENTS_M = PART_M / FRAGMENT_M;
const uint FRAGMENTS_N = PART_N / FRAGMENT_N;

// It passes them through shared memory in patches, a row of fragments at a time.
const uint PATCH_LINE = PART_N / 4 + 1;
const uint PATCH_CHUNKS = THREADS / SUBGROUP * FRAGMENT_M * PATCH_LINE;

// Of the subgroup's part within the tile, as (row, column).
uvec2 part_origin() {
  const uint PARTS_M = TILE_M / PART_M;
  return uvec2(gl_SubgroupID % PARTS_M * PART_M, gl_SubgroupID / PARTS_M * PART_N);
}
