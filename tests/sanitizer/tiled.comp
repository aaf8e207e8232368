#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference2 : require
// A right product in tiles of shared memory, into which the tests put faults.
layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const int TILE = 8;
#ifdef ADDRESSES
layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float at[]; };
layout(push_constant) uniform Problem { int m, n, k, spare; Floats left, right, sums; };
#define a left.at
#define b right.at
#define c sums.at
#else
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) buffer C { float c[]; };
layout(push_constant) uniform Problem { int m, n, k; };
#endif

shared float tile_a[TILE][TILE];
shared float tile_b[TILE * TILE];
shared uint counter;

void main() {
  int x = int(gl_LocalInvocationID.x), y = int(gl_LocalInvocationID.y);
  int column = int(gl_GlobalInvocationID.x), row = int(gl_GlobalInvocationID.y);
  float sum = 0;
  for (int first = 0; first < k; first += TILE) {
    tile_a[y][x] = row < m && first + x < k ? a[row * k + first + x] : 0;
    tile_b[y * TILE + x] = column < n && first + y < k ? b[(first + y) * n + column] : 0;
    barrier();  // filled
    for (int i = 0; i < TILE; ++i) sum += tile_a[y][i] * tile_b[i * TILE + x];
    barrier();  // used
  }
  // after
  if (row < m && column < n) c[row * n + column] = sum;
}
