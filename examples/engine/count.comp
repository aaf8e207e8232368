#version 460
// The engine's own shader: writes 1, 2, 3, ... to an address.
#extension GL_EXT_buffer_reference : require

layout(local_size_x = 1) in;
layout(buffer_reference) buffer Floats { float values[]; };
layout(push_constant) uniform Arguments { Floats target; };

void main() { target.values[gl_WorkGroupID.x] = float(gl_WorkGroupID.x + 1); }
