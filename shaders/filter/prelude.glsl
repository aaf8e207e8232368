// What every filter shader starts with: its constants, its arguments, and the weights.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_control_flow_attributes : require

#define CONSTANT(id, name, value) layout(constant_id = id) const int name = value;
#define VALUE(name, value) const int name = value;
#include "filter/constants.inc"

layout(local_size_x_id = 0) in;

#define ADDRESS(name) uvec2 name;
#define WORD(name) int name;
layout(push_constant) uniform Arguments {
  uint first_workgroup;
  float zero;
#include "filter/arguments.inc"
  float inline_weights[INLINE_WEIGHTS];
} args;

layout(buffer_reference, buffer_reference_align = 4) restrict readonly buffer Weights {
  float at[];
};

const int TAPS_X = 2 * RADIUS_X + 1;
const int TAPS_Y = 2 * RADIUS_Y + 1;

int thread_number() { return int(gl_LocalInvocationIndex); }

// The first pixel of this workgroup's tile, in the band.
ivec2 tile_origin() {
  uint across = uint(args.width + TILE_X - 1) / uint(TILE_X);
  uint number = args.first_workgroup + gl_WorkGroupID.x;
  return ivec2(number % across, number / across) * ivec2(TILE_X, TILE_Y);
}

float weight(int index) {
  if (WEIGHTS_IN_MEMORY != 0) return Weights(args.weights).at[index];
  return args.inline_weights[index];
}

// The weight that a pixel has in the sum of its row. In a GRID that is all the weight it has.
float row_weight(int row, int column) {
  if (WEIGHTS == GRID) return weight(row * TAPS_X + column);
  if (WEIGHTS == SYMMETRIC && RADIUS_X == 0) return 1.0;
  return weight(WEIGHTS == SYMMETRIC ? abs(column - RADIUS_X) : column);
}

float column_weight(int row) {
  if (WEIGHTS == SYMMETRIC && RADIUS_Y == 0) return 1.0;
  return weight(WEIGHTS == SYMMETRIC ? abs(row - RADIUS_Y) : TAPS_X + row);
}

// Some compilers take a literal 0 + x for x, which leaves -0 where the sum is +0.
vec4 empty_sum() { return vec4(UNFUSED != 0 ? args.zero : 0.0); }

vec4 accumulate(vec4 sum, float factor, vec4 value) {
  if (UNFUSED == 0) return fma(vec4(factor), value, sum);
  precise vec4 product = factor * value;
  precise vec4 total = sum + product;
  return total;
}

// A kernel row's taps are added to start_row(sum), and the result goes to finish_row(). A GRID has
// one running sum. Otherwise each row is summed from zero and then weighted, which gives the bits
// of a row pass that feeds a column pass.
vec4 start_row(vec4 sum) { return WEIGHTS == GRID ? sum : empty_sum(); }

vec4 finish_row(vec4 sum, int row, vec4 row_sum) {
  return WEIGHTS == GRID ? row_sum : accumulate(sum, column_weight(row), row_sum);
}

#include "filter/pixels.glsl"
