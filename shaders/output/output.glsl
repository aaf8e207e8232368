// From a finished sum to the stored output: scales, alpha, beta, bias, residual and activation, in
// that order and each rounded. A sum comes as the bits of a SUM_TYPE.
#include "output/output.inc"
#include "common/activation.glsl"
#include "common/scaling.glsl"

uint output_batch;
uint output_layer;  // Counts the slices of k too, where each stores partial sums of its own.

void open_output(uint batch, uint layer) {
  output_batch = batch;
  output_layer = layer;
}

uvec2 layer_of(uvec2 address, uint layer, uint stride, uint type) {
  return ONE_LAYER != 0 ? address : advance(address, layer, stride, type);
}

uvec2 output_base(uvec2 address) {
  return layer_of(address, output_layer, args.stride_c, OUTPUT_TYPE);
}

uvec4 add_sums(uvec4 a, uvec4 b) {
  return SUM_TYPE == S32 ? a + b : floatBitsToUint(uintBitsToFloat(a) + uintBitsToFloat(b));
}

// Sums that wait for another dispatch lie in layers of m rows, each row padded to whole quads.
uvec4 load_partial_sums(uvec2 address, uint layer, uint row, uint column) {
  uint ld = divide_up(args.n, 4) * 4;
  return load_run(F32, 4, advance(address, layer, args.m * ld, F32), row * ld + column);
}

// What all outputs of a row, or of a column, have in common. One that does not exist stands in for
// the last, so that only stores need a test.
struct Line {
  bool exists;
  uint offset;
  float bias;
  float factor;
  bool suits_scaling;
  int scale_exponent;
#ifdef CONVOLUTION
  uvec3 place;  // What it adds to the place of a pixel, where the output spreads.
#endif
};

// Four neighbouring columns, from a multiple of 4.
struct Quad {
  Line at[4];
};

float bias_at(uint index) { return load_value(OUTPUT_TYPE, args.bias, index); }

const bool HAS_RANGES = SCALING == SCALED_SUMS || SCALING == REPAIRED_SUMS;

Line make_line(bool exists, uint offset, float bias, uvec2 scaling, uint index) {
  float factor = SCALING == FACTORS ? load_value(F32, scaling, index) : 1.0;
  uvec2 range = uvec2(0);
  if (HAS_RANGES) range = InputPairs(scaling).at[index];
  return Line(exists, offset, bias, factor, HAS_RANGES ? suits_scaling(range) : true,
              HAS_RANGES ? scale_exponent(range) : 0
#ifdef CONVOLUTION
              , uvec3(0)
#endif
  );
}

#ifdef CONVOLUTION
#include "output/images.glsl"
#else
const bool QUAD_SHARES_LINE = false;
#define is_within_target(row, column) true
#endif

Line output_row(uint row) {
  uint at = WHOLE_M != 0 ? row : min(row, args.m - 1);
#ifdef CONVOLUTION
  if (PIXEL_SIDE == PIXEL_ROWS) return window_line(at == row, at, args.row_scaling);
  if (PIXEL_SIDE == PIXEL_COLUMNS) {
    return filter_line(at == row, output_batch * args.m + at, args.row_scaling);
  }
#endif
  uint index = (ROWS_BATCHED != 0 ? output_batch * args.m : 0) + at;
  float bias = BIAS == PER_ROW ? bias_at(index) : 0.0;
  return make_line(at == row, at * args.ldc, bias, args.row_scaling, index);
}

Line output_column(uint column) {
  uint at = WHOLE_N != 0 ? column : min(column, args.n - 1);
#ifdef CONVOLUTION
  if (PIXEL_SIDE == PIXEL_COLUMNS) return window_line(at == column, at, args.column_scaling);
  if (PIXEL_SIDE == PIXEL_ROWS) {
    return filter_line(at == column, output_batch * args.n + at, args.column_scaling);
  }
#endif
  uint index = (COLUMNS_BATCHED != 0 ? output_batch * args.n : 0) + at;
  float bias = BIAS == PER_COLUMN ? bias_at(at) : 0.0;
  return make_line(at == column, at, bias, args.column_scaling, index);
}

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
  // In two steps of the same direction, so that neither overflows unless the result does.
  int exponent = -row.scale_exponent - column.scale_exponent;
  return mul(mul(sum, power_of_two(exponent >> 1)), power_of_two(exponent - (exponent >> 1)));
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
