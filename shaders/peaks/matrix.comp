#version 460
#extension GL_GOOGLE_include_directive : require
// Matrix multiply-adds with no loads between them. Each subgroup holds CHAINS fragments of sums.
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
#pragma use_vulkan_memory_model
#ifdef ELEMENT_BF16
#extension GL_EXT_bfloat16 : require
#define Element bfloat16_t
#else
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define Element float16_t
#endif
#include "peaks/arguments.glsl"

layout(constant_id = 2) const uint M = 16;
layout(constant_id = 3) const uint N = 16;
layout(constant_id = 4) const uint K = 16;

#define Sums coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>

layout(buffer_reference, std430) readonly buffer Words { uint at[]; };

void main() {
  coopmat<Element, gl_ScopeSubgroup, M, K, gl_MatrixUseA> a;
  coopmat<Element, gl_ScopeSubgroup, K, N, gl_MatrixUseB> b;
  coopMatLoad(a, Words(args.source).at, 0, K / 2, gl_CooperativeMatrixLayoutRowMajor);
  coopMatLoad(b, Words(args.source).at, 0, K / 2, gl_CooperativeMatrixLayoutColumnMajor);
  Sums sums[CHAINS];
  [[unroll]] for (uint i = 0; i < CHAINS; ++i) sums[i] = Sums(float(i));

  for (uint step = 0; step < args.steps; ++step) {
    [[unroll]] for (uint i = 0; i < CHAINS; ++i) sums[i] = coopMatMulAdd(a, b, sums[i]);
  }

  Sums total = Sums(0.0);
  [[unroll]] for (uint i = 0; i < CHAINS; ++i) total += sums[i];
  const uint subgroup = workgroup_number() * gl_NumSubgroups + gl_SubgroupID;
  coopMatStore(total, Floats(args.target).at, subgroup * M * N, N,
               gl_CooperativeMatrixLayoutRowMajor);
}
