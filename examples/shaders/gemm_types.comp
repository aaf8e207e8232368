// gemm.comp with a type for each tensor: any floats, 8-bit integers, and q4_0 or q4_1 weights.
//   onegpu-bench gemm --m 8 --n 256 --k 256 --dtype f16 --dtype-b q4_1
//     --shader examples/shaders/gemm_types.comp
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

#if defined(DTYPE_A_F32)
#define A_TYPE float
#elif defined(DTYPE_A_F16)
#define A_TYPE float16_t
#elif defined(DTYPE_A_BF16)
#define A_TYPE uint16_t
#elif defined(DTYPE_A_S8)
#define A_TYPE int8_t
#else
#define A_TYPE uint8_t
#endif

#if defined(DTYPE_B_F32)
#define B_TYPE float
#elif defined(DTYPE_B_F16)
#define B_TYPE float16_t
#elif defined(DTYPE_B_BF16)
#define B_TYPE uint16_t
#elif defined(DTYPE_B_S8)
#define B_TYPE int8_t
#elif defined(DTYPE_B_U8) || defined(DTYPE_B_Q4_0) || defined(DTYPE_B_Q4_1)
#define B_TYPE uint8_t
#else
#error of the block types, this shader decodes q4_0 and q4_1
#endif

#if defined(DTYPE_C_F16)
#define C_TYPE float16_t
#elif defined(DTYPE_C_BF16)
#define C_TYPE uint16_t
#elif defined(DTYPE_C_S32)
#define C_TYPE int
#else
#define C_TYPE float
#endif

#if defined(DTYPE_A_S8) || defined(DTYPE_A_U8)
#define SUM int
#else
#define SUM float
#endif

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer A { A_TYPE a[]; };
layout(binding = 1) readonly buffer B { B_TYPE b[]; };
layout(binding = 2) buffer C { C_TYPE c[]; };
layout(binding = 3) readonly buffer Bias { C_TYPE bias[]; };
#if defined(DTYPE_SCALE_A_F32)
layout(binding = 4) readonly buffer ScaleA { float scale_a[]; };
layout(binding = 5) readonly buffer ScaleB { float scale_b[]; };
#endif

layout(push_constant) uniform Problem {
  uint m, n, k, batch, trans_a, trans_b, lda, ldb, ldc;
  uint offset_a, offset_b, offset_c, stride_a, stride_b, stride_c;
  float alpha, beta;
  uint has_bias, offset_bias, activation;
} p;

const uint RELU = 1;

// A uint16_t holds a bf16.
float widen(float x) { return x; }
float widen(float16_t x) { return float(x); }
float widen(uint16_t x) { return uintBitsToFloat(uint(x) << 16); }
int widen(int8_t x) { return int(x); }
int widen(uint8_t x) { return int(x); }

C_TYPE narrow(float x) {
#if defined(DTYPE_C_BF16)
  uint bits = floatBitsToUint(x);
  return uint16_t((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
#else
  return C_TYPE(x);
#endif
}

#if defined(DTYPE_B_Q4_0) || defined(DTYPE_B_Q4_1)
float half_at(uint byte) { return unpackHalf2x16(uint(b[byte]) | uint(b[byte + 1]) << 8).x; }

// The 16 bytes hold weights 0 to 15 in their low nibbles, and the others in their high ones.
float code_at(uint codes, uint i) { return float(uint(b[codes + i % 16]) >> (i / 16 * 4) & 15); }

// Offsets and strides of B count weights, of which a block has 32.
float weight(uint index) {
  uint block = index / 32;
#if defined(DTYPE_B_Q4_0)
  return half_at(18 * block) * (code_at(18 * block + 2, index % 32) - 8);
#else
  float scale = half_at(20 * block);
  float minimum = half_at(20 * block + 2);
  precise float value = scale * code_at(20 * block + 4, index % 32) + minimum;
  return value;
#endif
}
#else
SUM weight(uint index) { return widen(b[index]); }
#endif

void main() {
  uvec3 place = gl_GlobalInvocationID;
  if (place.y >= p.m || place.x >= p.n) return;
  uint first_a = p.offset_a + place.z * p.stride_a + place.y * (p.trans_a != 0 ? 1 : p.lda);
  uint first_b = p.offset_b + place.z * p.stride_b + place.x * (p.trans_b != 0 ? p.ldb : 1);
  uint step_a = p.trans_a != 0 ? p.lda : 1;
  uint step_b = p.trans_b != 0 ? 1 : p.ldb;

  precise SUM sum = 0;
  for (uint k = 0; k < p.k && p.alpha != 0; ++k) {
    sum += widen(a[first_a + k * step_a]) * weight(first_b + k * step_b);
  }

  uint at = p.offset_c + place.z * p.stride_c + place.y * p.ldc + place.x;
#if defined(DTYPE_C_S32)
  c[at] = sum;
#else
  precise float value = float(sum);
#if defined(DTYPE_SCALE_A_F32)
  if (p.alpha != 0) value = value * scale_a[place.y] * scale_b[place.x];
#endif
  value *= p.alpha;
  if (p.beta != 0) value += p.beta * widen(c[at]);
  if (p.has_bias != 0) value += widen(bias[p.offset_bias + place.x]);
  c[at] = narrow(p.activation == RELU && value < 0 ? 0 : value);
#endif
}
