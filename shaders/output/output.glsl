// From a finished sum to the stored output: scales, alpha, beta, bias, residual and activation, in
// that order and each rounded. A sum comes as the bits of a SUM_TYPE.
// It is the second half of a storer, such as matrices.glsl, which first says where the outputs lie:
//   output_row(row) and output_column(column), whose offsets add up to an output's index;
//   is_within_target(row, column), false for a pair that has no output;
//   QUAD_SHARES_LINE, if the columns of an aligned quad differ only in their offsets.
#include "common/activation.glsl"

// Four neighbouring columns, from a multiple of 4.
struct Quad {
  Line at[4];
};

Quad output_quad(uint column) {
  Quad quad;
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    quad.at[i] = output_column(QUAD_SHARES_LINE ? column : column + i);
  }
  return quad;
}

// Whether this dispatch, and not its counterpart, stores that output.
bool owns(Line row, Line column) {
  bool suits = all(bvec2(row.suits_scaling, column.suits_scaling));
  return SCALING == SCALED_SUMS ? suits : SCALING != REPAIRED_SUMS || !suits;
}

float unscaled(float sum, Line row, Line column) {
  if (SCALING == FACTORS) return mul(mul(sum, row.factor), column.factor);
  if (SCALING != SCALED_SUMS) return sum;
  return unscaled_by(sum, row.scale_exponent + column.scale_exponent);
}

float value_of(uint sum) { return SUM_TYPE == S32 ? float(int(sum)) : uintBitsToFloat(sum); }

const bool ACTIVATES_SMOOTHLY = IS_SMOOTH(ACTIVATION);

float finish(float sum, Line row, Line column, float c, float residual) {
  float value = mul(args.alpha, unscaled(sum, row, column));
  if (READS_C != 0) value = add(value, mul(args.beta, c));
  if (BIAS != NO_BIAS) value = add(value, BIAS == PER_ROW ? row.bias : column.bias);
  if (RESIDUAL != 0) value = add(value, residual);
  if (ACTIVATION == 0) return value;
  if (ACTIVATES_SMOOTHLY) return smooth_activation(ACTIVATION, value);
  return piecewise_activation(ACTIVATION, uintBitsToFloat(ACTIVATION_FIRST),
                              uintBitsToFloat(ACTIVATION_SECOND), value);
}

void store_sum(Line row, Line column, uint sum) {
  bool within = is_within_target(row, column);
  uint index = within ? row.offset + column.offset : 0;
  bool stores = all(bvec4(row.exists, column.exists, within, owns(row, column)));
  if (OUTPUT_TYPE == S32) {
    if (stores) Words(output_base(args.c)).at[index] = sum;
    return;
  }
  float c = 0.0;
  if (READS_C != 0 && stores) c = reload_value(OUTPUT_TYPE, output_base(args.c), index);
  float residual = RESIDUAL != 0 ? load_value(OUTPUT_TYPE, output_base(args.residual), index) : 0.0;
  float value = finish(value_of(sum), row, column, c, residual);
  if (stores) store_value(OUTPUT_TYPE, output_base(args.c), index, value);
}

const bool MAY_OWN_PART_OF_QUAD = HAS_RANGES && !QUAD_SHARES_LINE;

void store_sums(Line row, Quad quad, uvec4 sums) {
  if (OUTPUT_ALIGNED == 0) {
    [[unroll]] for (uint i = 0; i < 4; ++i) store_sum(row, quad.at[i], sums[i]);
    return;
  }
  bool within = is_within_target(row, quad.at[0]);
  uint index = within ? row.offset + (quad.at[0].offset & ~3u) : 0;
  bool exists = all(bvec3(row.exists, quad.at[0].exists, within));
  if (OUTPUT_TYPE == S32) {
    if (exists) Chunks(output_base(args.c)).at[index / 4] = sums;
    return;
  }
  vec4 c = vec4(0);
  vec4 residual = vec4(0);
  if (READS_C != 0 && exists) c = reload_quad(OUTPUT_TYPE, output_base(args.c), index);
  if (RESIDUAL != 0) residual = load_quad(OUTPUT_TYPE, output_base(args.residual), index);
  vec4 values;
  bvec4 owned;
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    values[i] = finish(value_of(sums[i]), row, quad.at[i], c[i], residual[i]);
    owned[i] = all(bvec2(exists, owns(row, quad.at[i])));
  }
  if (all(owned)) {
    store_quad(OUTPUT_TYPE, output_base(args.c), index, values);
  } else if (MAY_OWN_PART_OF_QUAD) {
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      if (owned[i]) store_value(OUTPUT_TYPE, output_base(args.c), index + i, values[i]);
    }
  }
}
