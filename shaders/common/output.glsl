// From a finished sum to the stored output: alpha, beta, bias, residual and activation, in that
// order and each rounded.
#include "common/activation.glsl"
#include "common/range.glsl"

// What all outputs of a row, or of a column, have in common. One that does not exist stands in for
// the last, so that only stores need a test.
struct Line {
  bool exists;
  uint offset;
  float bias;
  bool suits_splitting;
  int scale_exponent;
};

// Four neighbouring columns, from a multiple of 4.
struct Quad {
  Line at[4];
};

Line make_line(bool exists, uint offset, bool biased, uint bias_index, uvec2 range) {
  float bias = biased ? load_value(OUTPUT_TYPE, args.bias, bias_index) : 0.0;
  return Line(exists, offset, bias, suits_splitting(range), scale_exponent(range));
}

Line output_row(uint row) {
  uint at = WHOLE_M != 0 ? row : min(row, args.m - 1);
  return make_line(at == row, at * args.ldc, BIAS == PER_ROW, row_of_batch(at),
                   SPLIT_ROLE != 0 ? row_range(at) : uvec2(0));
}

Line output_column(uint column) {
  uint at = WHOLE_N != 0 ? column : min(column, args.n - 1);
  uint offset = IMAGE_STRIDE != 0 ? at / PIXELS * IMAGE_STRIDE + at % PIXELS : at;
  return make_line(at == column, offset, BIAS == PER_COLUMN, at,
                   SPLIT_ROLE != 0 ? column_range(at) : uvec2(0));
}

Quad output_quad(uint column) {
  Quad quad;
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    // The pixels of an aligned quad are in one image.
    quad.at[i] = output_column(IMAGE_STRIDE != 0 && OUTPUT_ALIGNED != 0 ? column : column + i);
  }
  return quad;
}

uvec2 output_base(uvec2 address) {
  return layer_of(address, tile.batch * args.slices + tile.slice, args.stride_c, OUTPUT_TYPE);
}

// Sums that wait for another dispatch lie in layers of m rows, each row padded to whole quads.
vec4 load_partial_sums(uint layer, uint row, uint column) {
  uint ld = divide_up(args.n, 4) * 4;
  return load_quad(F32, advance(args.partial_sums, layer, args.m * ld, F32), row * ld + column);
}

// Whether this dispatch, and not its counterpart, stores that output.
bool owns(Line row, Line column) {
  bool split = all(bvec2(row.suits_splitting, column.suits_splitting));
  return SPLIT_ROLE == 0 || split == (SPLIT_ROLE == SPLIT_SUMS);
}

// In two steps of the same direction, so that neither overflows unless the result does.
float unscaled(float sum, Line row, Line column) {
  int exponent = -row.scale_exponent - column.scale_exponent;
  return mul(mul(sum, power_of_two(exponent >> 1)), power_of_two(exponent - (exponent >> 1)));
}

float finish(float sum, Line row, Line column, float c, float residual) {
  float value = mul(args.alpha, SPLIT_ROLE == SPLIT_SUMS ? unscaled(sum, row, column) : sum);
  if (READS_C != 0) value = add(value, mul(args.beta, c));
  if (BIAS != 0) value = add(value, BIAS == PER_ROW ? row.bias : column.bias);
  if (RESIDUAL != 0) value = add(value, residual);
  return apply_activation(ACTIVATION, uintBitsToFloat(ACTIVATION_FIRST),
                          uintBitsToFloat(ACTIVATION_SECOND), value);
}

void store_sum(Line row, Line column, float sum) {
  uint index = row.offset + column.offset;
  bool stores = all(bvec3(row.exists, column.exists, owns(row, column)));
  float c = 0.0;
  if (READS_C != 0 && stores) c = uintBitsToFloat(Words(output_base(args.out_)).at[index]);
  float residual = RESIDUAL != 0 ? load_value(OUTPUT_TYPE, output_base(args.residual), index) : 0.0;
  float value = finish(sum, row, column, c, residual);
  if (stores) store_value(OUTPUT_TYPE, output_base(args.out_), index, value);
}

void store_sums(Line row, Quad quad, vec4 sums) {
  if (OUTPUT_ALIGNED == 0) {
    [[unroll]] for (uint i = 0; i < 4; ++i) store_sum(row, quad.at[i], sums[i]);
    return;
  }
  uint index = row.offset + (quad.at[0].offset & ~3u);
  bool exists = all(bvec2(row.exists, quad.at[0].exists));
  vec4 c = vec4(0);
  vec4 residual = vec4(0);
  if (READS_C != 0 && exists) c = uintBitsToFloat(Chunks(output_base(args.out_)).at[index / 4]);
  if (RESIDUAL != 0) residual = load_quad(OUTPUT_TYPE, output_base(args.residual), index);
  bvec4 owned;
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    sums[i] = finish(sums[i], row, quad.at[i], c[i], residual[i]);
    owned[i] = all(bvec2(exists, owns(row, quad.at[i])));
  }
  if (all(owned)) {
    store_quad(OUTPUT_TYPE, output_base(args.out_), index, sums);
  } else if (SPLIT_ROLE != 0 && IMAGE_STRIDE == 0) {
    [[unroll]] for (uint i = 0; i < 4; ++i) {
      if (owned[i]) store_value(OUTPUT_TYPE, output_base(args.out_), index + i, sums[i]);
    }
  }
}
