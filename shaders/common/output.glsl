// From a finished sum to the stored output: alpha, beta, bias, residual and activation, in that
// order and each rounded.
#include "common/activation.glsl"
#include "common/range.glsl"

uvec2 output_base(uvec2 address) {
  return advance(address, tile.batch * args.slices + tile.slice, args.stride_c, OUTPUT_TYPE);
}

uint output_index(uint row, uint column) {
  uint along = IMAGE_STRIDE != 0 ? column / PIXELS * IMAGE_STRIDE + column % PIXELS : column;
  return row * args.ldc + along;
}

// Sums that wait for another dispatch lie in layers of m rows, each row padded to whole quads.
vec4 load_partial_sums(uint layer, uint row, uint column) {
  uint ld = divide_up(args.n, 4) * 4;
  return load_quad(F32, advance(args.partial_sums, layer, args.m * ld, F32), row * ld + column);
}

// Whether this dispatch, and not its counterpart, stores that output.
bool owns(uint row, uint column) {
  if (SPLIT_ROLE == 0) return true;
  bool split = suits_splitting(row_range(row)) && suits_splitting(column_range(column));
  return split == (SPLIT_ROLE == SPLIT_SUMS);
}

// In two steps of the same direction, so that neither overflows unless the result does.
float unscaled(float sum, uint row, uint column) {
  int exponent = -scale_exponent(row_range(row)) - scale_exponent(column_range(column));
  return mul(mul(sum, power_of_two(exponent >> 1)), power_of_two(exponent - (exponent >> 1)));
}

float finish(float sum, uint row, uint column, float c, float residual) {
  float value = mul(args.alpha, SPLIT_ROLE == SPLIT_SUMS ? unscaled(sum, row, column) : sum);
  if (READS_C != 0) value = add(value, mul(args.beta, c));
  if (BIAS != 0) {
    uint weight_row = (args.stride_a == 0 ? 0 : tile.batch * args.m) + row;
    value = add(value, load_value(OUTPUT_TYPE, args.bias, BIAS == PER_ROW ? weight_row : column));
  }
  if (RESIDUAL != 0) value = add(value, residual);
  return apply_activation(ACTIVATION, uintBitsToFloat(ACTIVATION_FIRST),
                          uintBitsToFloat(ACTIVATION_SECOND), value);
}

void store_sum(uint row, uint column, float sum) {
  if (row >= args.m || column >= args.n || !owns(row, column)) return;
  uint index = output_index(row, column);
  float c = READS_C != 0 ? uintBitsToFloat(Words(output_base(args.out_)).at[index]) : 0.0;
  float residual = RESIDUAL != 0 ? load_value(OUTPUT_TYPE, output_base(args.residual), index) : 0.0;
  float value = finish(sum, row, column, c, residual);
  store_bits(OUTPUT_TYPE, output_base(args.out_), index, narrow_pair(OUTPUT_TYPE, vec2(value, 0)));
}

// Four neighbouring columns, from a multiple of 4.
void store_sums(uint row, uint column, vec4 sums) {
  if (row >= args.m || column >= args.n) return;
  // The pixels of an aligned quad are in one image, and have one range.
  const uint STEP = IMAGE_STRIDE != 0 ? 0 : 1;
  bool whole = OUTPUT_ALIGNED != 0;
  if (OUTPUT_ALIGNED != 0) {
    [[unroll]] for (uint i = 0; i < 4; ++i) whole = owns(row, column + i * STEP) && whole;
  }
  if (!whole) {
    [[dont_unroll]] for (uint i = 0; i < 4; ++i) {
      store_sum(row, column + i, sums.x);
      sums = sums.yzwx;
    }
    return;
  }
  uint index = output_index(row, column);
  vec4 c = vec4(0);
  vec4 residual = vec4(0);
  if (READS_C != 0) c = uintBitsToFloat(Chunks(output_base(args.out_)).at[index / 4]);
  if (RESIDUAL != 0) residual = load_quad(OUTPUT_TYPE, output_base(args.residual), index);
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    sums[i] = finish(sums[i], row, column + i * STEP, c[i], residual[i]);
  }
  store_quad(OUTPUT_TYPE, output_base(args.out_), index, sums);
}
