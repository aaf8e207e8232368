#version 460
// Multiplies one word a workgroup by the push constant.
layout(local_size_x = 1) in;
layout(binding = 0) buffer Words { uint words[]; };
layout(push_constant) uniform Arguments { uint factor; };

void main() { words[gl_WorkGroupID.x] *= factor; }
