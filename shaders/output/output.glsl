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
};

// Four neighbouring columns, from a multiple of 4.
struct Quad {
  Line at[4];
};

Line make_line(bool exists, uint offset, bool biased, uint bias_index, uvec2 scaling, uint index) {
  float bias = biased ? load_value(OUTPUT_TYPE, args.bias, bias_index) : 0.0;
  float factor = SCALING == FACTORS ? load_value(F32, scaling, index) : 1.0;
  uvec2 range = uvec2(0);
  if (SCALING == SCALED_SUMS || SCALING == REPAIRED_SUMS) range = InputPairs(scaling).at[index];
  return Line(exists, offset, bias, factor, suits_scaling(range), scale_exponent(range));
}

Line output_row(uint row) {
  uint at = WHOLE_M != 0 ? row : min(row, args.m - 1);
  uint index = (ROWS_BATCHED != 0 ? output_batch * args.m : 0) + at;
  return make_line(at == row, at * args.ldc, BIAS == PER_ROW, index, args.row_scaling, index);
}

Line output_column(uint column) {
  uint at = WHOLE_N != 0 ? column : min(column, args.n - 1);
  uint offset = at;
  uint index = (COLUMNS_BATCHED != 0 ? output_batch * args.n : 0) + at;
  if (IMAGE_COLUMNS != 0) {
    // The windows of an image overlap, so they all have the image's scale.
    index = at / max(IMAGE_COLUMNS, 1);
    offset = index * IMAGE_STRIDE + at % max(IMAGE_COLUMNS, 1);
  }
  return make_line(at == column, offset, BIAS == PER_COLUMN, at, args.column_scaling, index);
}

Quad output_quad(uint column) {
  Quad quad;
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    // The pixels of an aligned quad are in one image.
    quad.at[i] = output_column(IMAGE_COLUMNS != 0 && OUTPUT_ALIGNED != 0 ? column : column + i);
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

float finish(float sum, Line row, Line column, float c, float residual) {
  float value = mul(args.alpha, unscaled(sum, row, column));
  if (READS_C != 0) value = add(value, mul(args.beta, c));
  if (BIAS != NO_BIAS) value = add(value, BIAS == PER_ROW ? row.bias : column.bias);
  if (RESIDUAL != 0) value = add(value, residual);
  return apply_activation(ACTIVATION, uintBitsToFloat(ACTIVATION_FIRST),
                          uintBitsToFloat(ACTIVATION_SECOND), value);
}

void store_sum(Line row, Line column, uint sum) {
  uint index = row.offset + column.offset;
  bool stores = all(bvec3(row.exists, column.exists, owns(row, column)));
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

void store_sums(Line row, Quad quad, uvec4 sums) {
  if (OUTPUT_ALIGNED == 0) {
    [[unroll]] for (uint i = 0; i < 4; ++i) store_sum(row, quad.at[i], sums[i]);
    return;
  }
  uint index = row.offset + (quad.at[0].offset & ~3u);
  bool exists = all(bvec2(row.exists, quad.at[0].exists));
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
  } else if ((SCALING == SCALED_SUMS || SCALING == REPAIRED_SUMS) && IMAGE_COLUMNS == 0) {
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      if (owned[i]) store_value(OUTPUT_TYPE, output_base(args.c), index + i, values[i]);
    }
  }
}
