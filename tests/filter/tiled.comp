// A separable filter of RGBA8 with a clamped border as people write it: a row pass into shared
// memory, then a column pass. The tests put one classic mistake at a time into it.
#version 460

const int TILE = 16;
const int LARGEST_RADIUS = 4;
const int SIDE = TILE + 2 * LARGEST_RADIUS;
layout(local_size_x = TILE, local_size_y = TILE) in;

layout(binding = 0) readonly buffer Image { uint image[]; };
layout(binding = 1) buffer Result { uint result[]; };
layout(binding = 2) readonly buffer Taps { float taps[]; };
layout(push_constant) uniform Problem { int width, height, pitch, kernel_w; } p;

shared vec4 pixels[SIDE][SIDE];
shared vec4 row_sums[SIDE][TILE];

void main() {
  int radius = p.kernel_w / 2;
  int side = TILE + 2 * radius;
  ivec2 origin = ivec2(gl_WorkGroupID.xy) * TILE;
  ivec2 own = ivec2(gl_LocalInvocationID.xy);

  for (int i = int(gl_LocalInvocationIndex); i < side * side; i += TILE * TILE) {
    ivec2 within = ivec2(i % side, i / side) - radius;
    ivec2 at = clamp(origin + within, ivec2(0), ivec2(p.width, p.height) - 1);
    pixels[i / side][i % side] = round(255 * unpackUnorm4x8(image[at.y * p.pitch / 4 + at.x]));
  }
  barrier();

  for (int y = own.y; y < side; y += TILE) {
    vec4 row_sum = vec4(0);
    for (int j = 0; j < p.kernel_w; ++j) row_sum += taps[j] * pixels[y][own.x + j];
    row_sums[y][own.x] = row_sum;
  }
  barrier();

  vec4 sum = vec4(0);
  for (int i = 0; i < p.kernel_w; ++i) sum += taps[i] * row_sums[own.y + i][own.x];
  ivec2 at = origin + own;
  if (at.x < p.width && at.y < p.height) {
    result[at.y * p.pitch / 4 + at.x] = packUnorm4x8(round(sum) / 255);
  }
}
