// A first convolution shader: one invocation makes one element of y. Of the activations it knows
// relu.
//   onegpu-bench conv --in-channels 16 --height 32 --width 32 --out-channels 16 --kernel 3 --pad 1
//     --shader examples/shaders/conv.comp
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require

#if defined(DTYPE_F16)
#define ELEMENT float16_t
#define WIDEN(x) float(x)
#define NARROW(x) float16_t(x)
#elif defined(DTYPE_BF16)
#define ELEMENT uint16_t
#define WIDEN(x) uintBitsToFloat(uint(x) << 16)
#define NARROW(x) uint16_t((floatBitsToUint(x) + 0x7fff + (floatBitsToUint(x) >> 16 & 1)) >> 16)
#else
#define ELEMENT float
#define WIDEN(x) (x)
#define NARROW(x) (x)
#endif

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer X { ELEMENT x[]; };
layout(binding = 1) readonly buffer W { ELEMENT w[]; };
layout(binding = 2) writeonly buffer Y { ELEMENT y[]; };
layout(binding = 3) readonly buffer Bias { ELEMENT bias[]; };
layout(binding = 4) readonly buffer Residual { ELEMENT residual[]; };

layout(push_constant) uniform Problem {
  uint batch, in_channels, height, width;
  uint out_channels, out_height, out_width;
  uint kernel_h, kernel_w, stride_h, stride_w, dilation_h, dilation_w;
  uint pad_top, pad_left, groups;
  uint has_bias, has_residual;
  uint activation;
  float activation_first, activation_second;
} p;

const uint RELU = 1;

// A position before the image has wrapped round, so one comparison finds the padding of both sides.
float pixel(uint image, uint channel, uint row, uint column) {
  if (row >= p.height || column >= p.width) return 0;
  return WIDEN(x[((image * p.in_channels + channel) * p.height + row) * p.width + column]);
}

void main() {
  uint column = gl_GlobalInvocationID.x;
  uint row = gl_GlobalInvocationID.y;
  uint image = gl_GlobalInvocationID.z / p.out_channels;
  uint channel = gl_GlobalInvocationID.z % p.out_channels;
  if (row >= p.out_height || column >= p.out_width) return;

  uint group_channels = p.in_channels / p.groups;
  uint first_channel = channel / (p.out_channels / p.groups) * group_channels;
  // `precise` keeps each product and sum apart, as deterministic mode demands.
  precise float sum = 0;
  for (uint c = 0; c < group_channels; ++c) {
    for (uint i = 0; i < p.kernel_h; ++i) {
      for (uint j = 0; j < p.kernel_w; ++j) {
        uint tap = i * p.kernel_w + j;
        float weight = WIDEN(w[(channel * group_channels + c) * p.kernel_h * p.kernel_w + tap]);
        sum += weight * pixel(image, first_channel + c,
                              row * p.stride_h + i * p.dilation_h - p.pad_top,
                              column * p.stride_w + j * p.dilation_w - p.pad_left);
      }
    }
  }

  uint at = ((image * p.out_channels + channel) * p.out_height + row) * p.out_width + column;
  if (p.has_bias != 0) sum += WIDEN(bias[channel]);
  if (p.has_residual != 0) sum += WIDEN(residual[at]);
  if (p.activation == RELU && sum < 0) sum = 0;
  y[at] = NARROW(sum);
}
