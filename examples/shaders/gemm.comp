// A first GEMM shader: one invocation makes one element of C. Of the activations it knows relu.
//   onegpu-bench gemm --m 256 --n 256 --k 256 --shader examples/shaders/gemm.comp
// A and B have one type here, and C is f32; gemm_types.comp takes the others.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

#if defined(DTYPE_F16)
#define ELEMENT float16_t
#define WIDEN(x) float(x)
#elif defined(DTYPE_BF16)
#define ELEMENT uint16_t
#define WIDEN(x) uintBitsToFloat(uint(x) << 16)
#else
#define ELEMENT float
#define WIDEN(x) (x)
#endif

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer A { ELEMENT a[]; };
layout(binding = 1) readonly buffer B { ELEMENT b[]; };
layout(binding = 2) buffer C { float c[]; };
layout(binding = 3) readonly buffer Bias { float bias[]; };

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
} p;

const uint RELU = 1;

float left(uint batch, uint row, uint k) {
  uint within = p.trans_a != 0 ? k * p.lda + row : row * p.lda + k;
  return WIDEN(a[p.offset_a + batch * p.stride_a + within]);
}

float right(uint batch, uint k, uint column) {
  uint within = p.trans_b != 0 ? column * p.ldb + k : k * p.ldb + column;
  return WIDEN(b[p.offset_b + batch * p.stride_b + within]);
}

void main() {
  uint column = gl_GlobalInvocationID.x;
  uint row = gl_GlobalInvocationID.y;
  uint batch = gl_GlobalInvocationID.z;
  if (row >= p.m || column >= p.n) return;

  // `precise` keeps each product and sum apart, as deterministic mode demands.
  precise float sum = 0;
  for (uint k = 0; k < p.k && p.alpha != 0; ++k) {
    sum += left(batch, row, k) * right(batch, k, column);
  }

  uint at = p.offset_c + batch * p.stride_c + row * p.ldc + column;
  precise float value = p.alpha * sum;
  if (p.beta != 0) value += p.beta * c[at];
  if (p.has_bias != 0) value += bias[p.offset_bias + column];
  if (p.activation == RELU && value < 0) value = 0;
  c[at] = value;
}
