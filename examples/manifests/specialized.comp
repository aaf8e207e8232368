// A GEMM whose sizes are specialization constants, and whose tile is given by macros.
// A thread makes four neighbouring columns of ROWS rows.
#version 460

layout(local_size_x = WIDTH) in;

layout(constant_id = 0) const uint M = 1;
layout(constant_id = 1) const uint N = 4;
layout(constant_id = 2) const uint K = 1;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { vec4 b[]; };
layout(binding = 2) writeonly buffer C { vec4 c[]; };

void main() {
  uint quad = gl_GlobalInvocationID.x;
  uint first_row = gl_WorkGroupID.y * ROWS;
  if (quad >= N / 4) return;

  vec4 sums[ROWS];
  for (uint i = 0; i < ROWS; ++i) sums[i] = vec4(0);
  for (uint k = 0; k < K; ++k) {
    vec4 right = b[k * (N / 4) + quad];
    for (uint i = 0; i < ROWS; ++i) sums[i] += a[(first_row + i) * K + k] * right;
  }
  for (uint i = 0; i < ROWS; ++i) c[(first_row + i) * (N / 4) + quad] = sums[i];
}
