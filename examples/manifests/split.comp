// The first pass of split-K: each layer of workgroups sums one slice of k into a matrix of its own.
#version 460

layout(local_size_x_id = 0, local_size_y_id = 1) in;

layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer Partial { float partial[]; };

layout(push_constant) uniform Sizes { uint m, n, k; } p;

void main() {
  uint column = gl_GlobalInvocationID.x;
  uint row = gl_GlobalInvocationID.y;
  uint slice = gl_WorkGroupID.z;
  if (row >= p.m || column >= p.n) return;

  uint depth = p.k / SLICES;
  float sum = 0;
  for (uint k = slice * depth; k < (slice + 1) * depth; ++k) {
    sum += a[row * p.k + k] * b[k * p.n + column];
  }
  partial[(slice * p.m + row) * p.n + column] = sum;
}
