// A first filter shader: one invocation makes one pixel.
//   onegpu-bench filter --width 640 --height 480 --radius 2 --shader examples/shaders/filter.comp
#version 460

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Image { uint image[]; };
layout(binding = 1) buffer Result { uint result[]; };
// For a box or a Gaussian, the weights of one axis. For a custom filter, all of them, row by row.
layout(binding = 2) readonly buffer Taps { float taps[]; };

layout(push_constant) uniform Problem {
  int width, height;
  int pitch;  // In bytes.
  int kernel_w, kernel_h;
  uint kind, border, keep_alpha;
  float sigma;
  uint sets_alpha, alpha;
} p;

const uint BOX = 0, GAUSSIAN = 1, CUSTOM = 2;
const uint CLAMP = 0, ZERO = 1, REFLECT = 2, WRAP = 3, SKIP = 4;

// The position inside that stands for i, or -1 if a zero does.
int inside(int i, int size) {
  while (i < 0 || i >= size) {
    if (p.border == ZERO) return -1;
    if (p.border == CLAMP || p.border == SKIP || size == 1) return clamp(i, 0, size - 1);
    if (p.border == WRAP) i += i < 0 ? size : -size;
    else i = i < 0 ? -i : 2 * size - 2 - i;
  }
  return i;
}

vec4 pixel(int x, int y) {
  int column = inside(x, p.width);
  int row = inside(y, p.height);
  if (column == -1 || row == -1) return vec4(0);
  uint word = image[row * (p.pitch / 4) + column];
#ifdef DTYPE_U8
  return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255);
#else
  return vec4(uintBitsToFloat(word));
#endif
}

uint word_of(vec4 sum) {
#ifdef DTYPE_U8
  uvec4 bytes = uvec4(roundEven(clamp(sum, 0, 255)));
  return bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
#else
  return floatBitsToUint(sum.r);
#endif
}

void main() {
  int x = int(gl_GlobalInvocationID.x);
  int y = int(gl_GlobalInvocationID.y);
  if (x >= p.width || y >= p.height) return;
  ivec2 to_edge = min(ivec2(x, y), ivec2(p.width - 1 - x, p.height - 1 - y));
  if (p.border == SKIP && (to_edge.x < p.kernel_w / 2 || to_edge.y < p.kernel_h / 2)) return;

  // `precise` keeps each product and sum apart, as deterministic mode demands.
  precise vec4 sum = vec4(0);
  for (int i = 0; i < p.kernel_h; ++i) {
    precise vec4 row_sum = vec4(0);
    for (int j = 0; j < p.kernel_w; ++j) {
      vec4 tap = pixel(x + j - p.kernel_w / 2, y + i - p.kernel_h / 2);
      if (p.kind == CUSTOM) sum += taps[i * p.kernel_w + j] * tap;
      else row_sum += (p.kernel_w > 1 ? taps[j] : 1) * tap;
    }
    if (p.kind != CUSTOM) sum += (p.kernel_h > 1 ? taps[i] : 1) * row_sum;
  }
  if (p.keep_alpha != 0) sum.a = pixel(x, y).a;
  if (p.sets_alpha != 0) sum.a = p.alpha;
  result[y * (p.pitch / 4) + x] = word_of(sum);
}
