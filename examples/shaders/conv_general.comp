// A convolution in every layout and direction, transposed or not, in two or three dimensions. One
// invocation makes one element of the output. Its tensors are f32, and of the activations it knows
// relu.
//   onegpu-bench conv --in-channels 8 --height 16 --width 16 --out-channels 8 --kernel 3 --stride 2
//     --direction backward-data --layout nhwc --shader examples/shaders/conv_general.comp
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

// A gradient is bound in the place of its tensor.
layout(binding = 0) buffer X { float x[]; };
layout(binding = 1) buffer W { float w[]; };
layout(binding = 2) buffer Y { float y[]; };
layout(binding = 3) readonly buffer Bias { float bias[]; };
layout(binding = 4) readonly buffer Residual { float residual[]; };

layout(push_constant) uniform Problem {
  uint batch, in_channels, height, width;
  uint out_channels, out_height, out_width;
  uint kernel_h, kernel_w, stride_h, stride_w, dilation_h, dilation_w;
  uint pad_top, pad_left, groups;
  uint has_bias, has_residual;
  uint activation;
  float activation_first, activation_second;
  uint channels_last, direction, transposed;
  uint depth, out_depth, kernel_d, stride_d, dilation_d, pad_front;
} p;

const uint RELU = 1;
const uint FORWARD = 0, BACKWARD_WEIGHTS = 2;

// Images, or filters, whose pixels are taps. Sizes and positions are (column, row, slice).
struct Tensor {
  uint count, channels;
  uvec3 size;
};

// Pixel q of the small tensor meets pixel q * stride + tap * dilation - pad of the large one. The
// small one is y, unless the convolution is transposed.
Tensor small, large, weights;
uvec3 stride, dilation, pad;
uint small_group;  // The channels of one group.

uint pixels(Tensor t) { return t.size.x * t.size.y * t.size.z; }

uvec3 position(Tensor t, uint pixel) {
  return uvec3(pixel, pixel / t.size.x, pixel / t.size.x / t.size.y) % t.size;
}

uint index(Tensor t, uint image, uint channel, uvec3 at) {
  uint pixel = (at.z * t.size.y + at.y) * t.size.x + at.x;
  if (p.channels_last != 0) return (image * pixels(t) + pixel) * t.channels + channel;
  return (image * t.channels + channel) * pixels(t) + pixel;
}

// A position before the image has wrapped round, so one comparison finds the padding of both sides.
float element(Tensor t, bool of_x, uint image, uint channel, uvec3 at) {
  if (any(greaterThanEqual(at, t.size))) return 0;
  return of_x ? x[index(t, image, channel, at)] : y[index(t, image, channel, at)];
}

float weight(uint small_channel, uint large_channel, uvec3 tap) {
  return w[index(weights, small_channel, large_channel % weights.channels, tap)];
}

// In these three, `precise` keeps each product and sum apart, as deterministic mode demands.
float sum_for_small(uint image, uint channel, uvec3 at) {
  uint first = channel / small_group * weights.channels;
  precise float sum = 0;
  for (uint k = 0; k < weights.channels * pixels(weights); ++k) {
    uint other = first + k / pixels(weights);
    uvec3 tap = position(weights, k);
    sum += weight(channel, other, tap) *
           element(large, p.transposed == 0, image, other, at * stride + tap * dilation - pad);
  }
  return sum;
}

float sum_for_large(uint image, uint channel, uvec3 at) {
  uint first = channel / weights.channels * small_group;
  precise float sum = 0;
  for (uint k = 0; k < small_group * pixels(weights); ++k) {
    uint other = first + k / pixels(weights);
    uvec3 tap = weights.size - 1 - position(weights, k);
    if ((at + pad) % stride != tap * dilation % stride) continue;
    uvec3 source = (at + pad) / stride - tap * dilation / stride;
    sum += weight(other, channel, tap) * element(small, p.transposed != 0, image, other, source);
  }
  return sum;
}

float sum_for_weight(uint small_channel, uint channel_in_group, uvec3 tap) {
  uint large_channel = small_channel / small_group * weights.channels + channel_in_group;
  precise float sum = 0;
  for (uint k = 0; k < p.batch * pixels(small); ++k) {
    uint image = k / pixels(small);
    uvec3 at = position(small, k);
    uvec3 met = at * stride + tap * dilation - pad;
    sum += element(small, p.transposed != 0, image, small_channel, at) *
           element(large, p.transposed == 0, image, large_channel, met);
  }
  return sum;
}

void read_problem() {
  Tensor of_x = Tensor(p.batch, p.in_channels, uvec3(p.width, p.height, p.depth));
  Tensor of_y = Tensor(p.batch, p.out_channels, uvec3(p.out_width, p.out_height, p.out_depth));
  small = p.transposed != 0 ? of_x : of_y;
  large = p.transposed != 0 ? of_y : of_x;
  weights = Tensor(small.channels, large.channels / p.groups,
                   uvec3(p.kernel_w, p.kernel_h, p.kernel_d));
  stride = uvec3(p.stride_w, p.stride_h, p.stride_d);
  dilation = uvec3(p.dilation_w, p.dilation_h, p.dilation_d);
  pad = uvec3(p.pad_left, p.pad_top, p.pad_front);
  small_group = small.channels / p.groups;
}

void main() {
  read_problem();
  bool writes_weights = p.direction == BACKWARD_WEIGHTS;
  bool writes_small = (p.direction == FORWARD) == (p.transposed == 0);
  Tensor written = writes_weights ? weights : writes_small ? small : large;

  uvec2 grid = p.channels_last != 0 ? uvec2(written.channels, written.size.x) : written.size.xy;
  if (writes_weights) grid = uvec2(weights.channels * pixels(weights), weights.count);
  uvec3 id = gl_GlobalInvocationID;
  if (id.x >= grid.x || id.y >= grid.y) return;
  uint stored = (id.z * grid.y + id.y) * grid.x + id.x;

  uint image = stored / (written.channels * pixels(written));
  uint channel = (p.channels_last != 0 ? stored : stored / pixels(written)) % written.channels;
  uvec3 at = position(written, p.channels_last != 0 ? stored / written.channels : stored);
  if (writes_weights) {
    w[stored] = sum_for_weight(image, channel, at);
    return;
  }
  precise float value =
      writes_small ? sum_for_small(image, channel, at) : sum_for_large(image, channel, at);
  if (p.direction != FORWARD) {
    x[stored] = value;
    return;
  }
  if (p.has_bias != 0) value += bias[channel];
  if (p.has_residual != 0) value += residual[stored];
  if (p.activation == RELU && value < 0) value = 0;
  y[stored] = value;
}
