// A first shader for routed experts, in f32: one invocation makes one element of C.
//   onegpu-bench gemm --m 16 --n 64 --k 64 --experts 8 --experts-used 2 --shader examples/shaders/experts.comp
// It has no activation.
#version 460

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) buffer C { float c[]; };
layout(binding = 3) readonly buffer Bias { float bias[]; };
layout(binding = 4) readonly buffer Ids { uint ids[]; };

layout(push_constant) uniform Problem {
  uint m, n, k, batch;
  uint trans_a, trans_b;
  uint lda, ldb, ldc;
  uint offset_a, offset_b, offset_c;
  uint stride_a, stride_b, stride_c;
  float alpha, beta;
  uint has_bias, offset_bias;
  uint activation;
  float activation_first, activation_second;
  uint experts, experts_used, a_per_expert;
} p;

void main() {
  uint column = gl_GlobalInvocationID.x;
  uint token = gl_GlobalInvocationID.z;
  if (column >= p.n) return;
  uint slot = token * p.experts_used + gl_GlobalInvocationID.y;
  uint expert = ids[slot];
  uint row = p.offset_a + (p.a_per_expert != 0 ? slot : token) * p.lda;
  uint weights = p.offset_b + expert * p.stride_b;

  precise float sum = 0;
  for (uint k = 0; k < p.k && p.alpha != 0; ++k) {
    sum += a[row + k] * b[weights + (p.trans_b != 0 ? column * p.ldb + k : k * p.ldb + column)];
  }

  uint at = p.offset_c + slot * p.ldc + column;
  precise float value = p.alpha * sum;
  if (p.beta != 0) value += p.beta * c[at];
  if (p.has_bias != 0) value += bias[p.offset_bias + expert * p.n + column];
  c[at] = value;
}
