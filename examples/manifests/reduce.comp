// The second pass of split-K: it adds up the slices' matrices.
#version 460

layout(local_size_x = 64) in;

layout(binding = 0) readonly buffer Partial { float partial[]; };
layout(binding = 1) writeonly buffer C { float c[]; };

layout(push_constant) uniform Sizes { uint elements; } p;

void main() {
  uint at = gl_GlobalInvocationID.x;
  if (at >= p.elements) return;

  float sum = 0;
  for (uint slice = 0; slice < SLICES; ++slice) sum += partial[slice * p.elements + at];
  c[at] = sum;
}
