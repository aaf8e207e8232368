// What the shaders that measure a device's limits share. app/peaks/probes.cpp fills it in.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require

layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint CHAINS = 8;  // Pieces of work that do not wait for each other.

layout(push_constant) uniform Arguments {
  uint first_workgroup;
  float zero;
  uvec2 source, target;
  uint steps;
} args;

layout(buffer_reference, std430) buffer Floats { float at[]; };

uint workgroup_number() { return args.first_workgroup + gl_WorkGroupID.x; }
