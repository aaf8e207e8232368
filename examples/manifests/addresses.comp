// A GEMM that binds no storage buffer. A uniform block gives it the sizes and the addresses.
#version 460
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 8, local_size_y = 8) in;

layout(buffer_reference, buffer_reference_align = 4) buffer Floats { float at[]; };

layout(binding = 0) uniform Call {
  uint m, n, k;
  Floats a, b, c;
  float alpha, beta;
} p;

void main() {
  uint column = gl_GlobalInvocationID.x;
  uint row = gl_GlobalInvocationID.y;
  if (row >= p.m || column >= p.n) return;

  float sum = 0;
  for (uint k = 0; k < p.k && p.alpha != 0; ++k) sum += p.a.at[row * p.k + k] * p.b.at[k * p.n + column];
  uint at = row * p.n + column;
  p.c.at[at] = p.alpha * sum + (p.beta != 0 ? p.beta * p.c.at[at] : 0);
}
