// From a tile's sums to the stored outputs, with the same steps and roundings as
// output/output.glsl.
#pragma once

#include "hopper/halves.cuh"
#include "hopper/tiles.cuh"
#include "hopper/wgmma.cuh"

// What the shared sources expect of GLSL.
using uvec2 = uint2;
DEVICE float mul(float a, float b) { return __fmul_rn(a, b); }
DEVICE float add(float a, float b) { return __fadd_rn(a, b); }
DEVICE uint floatBitsToUint(float value) { return __float_as_uint(value); }
DEVICE float uintBitsToFloat(uint bits) { return __uint_as_float(bits); }

#include "common/activation.glsl"
#include "common/ranges.glsl"

/// What all outputs of a row, or of a column, have in common.
struct Line {
  bool exists;
  float bias, factor;
  bool suits_scaling;
  int scale_exponent;
};

DEVICE float load_value(const char* values, uint index) {
  if (OUTPUT_TYPE == F32) return reinterpret_cast<const float*>(values)[index];
  return widen(OUTPUT_TYPE, reinterpret_cast<const unsigned short*>(values)[index]);
}

DEVICE Line make_line(uint at, uint count, const char* scaling, uint matrix) {
  const uint index = min(at, count - 1);
  Line line{.exists = at < count, .suits_scaling = true};
  if (SCALING == FACTORS) line.factor = __ldg(reinterpret_cast<const float*>(scaling) + index);
  if (SCALING == SCALED_SUMS) {
    const uint2 range = __ldg(reinterpret_cast<const uint2*>(scaling) + matrix * count + index);
    line.suits_scaling = suits_scaling(range);
    line.scale_exponent = scale_exponent(range);
  }
  return line;
}

/// The outputs that it does not own are the repair's.
DEVICE bool owns(const Line& row, const Line& column) {
  return (WHOLE_M || row.exists) && (WHOLE_N || column.exists) && row.suits_scaling &&
         column.suits_scaling;
}

DEVICE float before_activation(const Arguments& args, uint sum, const Line& row, const Line& column,
                               float c) {
  float value = SUM_TYPE == S32 ? float(int(sum)) : uintBitsToFloat(sum);
  if (SCALING == FACTORS) value = mul(mul(value, row.factor), column.factor);
  if (SCALING == SCALED_SUMS)
    value = unscaled_by(value, row.scale_exponent + column.scale_exponent);
  value = mul(args.alpha, value);
  if (READS_C) value = add(value, mul(args.beta, c));
  return BIAS == NO_BIAS ? value : add(value, column.bias);
}

DEVICE float activated(float value) {
  if (IS_SMOOTH(ACTIVATION)) return smooth_activation(ACTIVATION, value);
  return piecewise_activation(ACTIVATION, uintBitsToFloat(ACTIVATION_FIRST),
                              uintBitsToFloat(ACTIVATION_SECOND), value);
}

/// A thread's four outputs in one row.
class OutputQuad {
 public:
  OutputQuad() = default;
  DEVICE OutputQuad(char* first, const Line& row, const Line (&columns)[4]) : first_(first) {
    UNROLLED for (uint i = 0; i < 4; ++i) owned_[i] = owns(row, columns[i]);
  }

  DEVICE float load(uint i) const { return owned_[i] ? load_value(first_, i * column_step()) : 0; }

  /// The bits of f32 or s32.
  DEVICE void store(const uint (&values)[4]) const {
    const bool is_wide = size_of(OUTPUT_TYPE) == 4;
    const uint pairs[] = {
        narrow_pair(OUTPUT_TYPE, uintBitsToFloat(values[0]), uintBitsToFloat(values[1])),
        narrow_pair(OUTPUT_TYPE, uintBitsToFloat(values[2]), uintBitsToFloat(values[3]))};
    if (OUTPUT_ALIGNED && owned_[0] && owned_[1] && owned_[2] && owned_[3]) {
      if (is_wide) {
        // Streamed, so that the operands keep their place in the cache.
        __stcs(reinterpret_cast<uint4*>(first_), {values[0], values[1], values[2], values[3]});
      } else {
        *reinterpret_cast<uint2*>(first_) = {pairs[0], pairs[1]};
      }
    } else {
      UNROLLED for (uint i = 0; i < 4; ++i) {
        if (!owned_[i]) continue;
        if (is_wide) {
          reinterpret_cast<uint*>(first_)[i * column_step()] = values[i];
        } else {
          reinterpret_cast<unsigned short*>(first_)[i * column_step()] = pairs[i / 2] >> i % 2 * 16;
        }
      }
    }
  }

 private:
  char* first_;
  bool owned_[4];
};

/// Of a thread's rows, four are stored in each turn of a loop.
constexpr uint STORING_TURNS = ROWS / 16;

/// Where A's rows are contiguous, transposing them has mixed each 32 of them.
DEVICE uint row_in_tile(uint turn, uint i) {
  if (A_LAYOUT == ALONG_ROWS) return turn / 2 * 32 + 8 * lane_in_quad() + turn % 2 * 4 + i;
  return 16 * turn + i / 2 * 8 + 2 * lane_in_quad() + i % 2;
}

/// Indexing the sums by a variable would move them out of registers.
template <uint First = 0, uint Count = STORING_TURNS>
DEVICE void pick_sums(const Sums& sums, uint turn, uint (&picked)[4][4]) {
  if constexpr (Count == 1) {
    UNROLLED for (uint i = 0; i < 4; ++i) {
      UNROLLED for (uint j = 0; j < 4; ++j) {
        picked[i][j] = sums[j / 2][8 * First + i / 2 * 4 + j % 2 * 2 + i % 2];
        asm volatile("" : "+r"(picked[i][j]));
      }
    }
  } else if (turn < First + Count / 2) {
    pick_sums<First, Count / 2>(sums, turn, picked);
  } else {
    pick_sums<First + Count / 2, Count - Count / 2>(sums, turn, picked);
  }
}

DEVICE void store_tile(const Arguments& args, const Tile& tile, const Sums& sums) {
  const uint column = first_column(tile);
  Line columns[4];
  UNROLLED for (uint j = 0; j < 4; ++j) {
    columns[j] = make_line(column + j * column_step(), args.n, args.column_scaling,
                           COLUMNS_BATCHED ? tile.batch : 0);
    if (BIAS != NO_BIAS)
      columns[j].bias = load_value(args.bias, min(column + j * column_step(), args.n - 1));
  }
  char* const c = matrix_of(args.c, tile.layer, args.stride_c, OUTPUT_TYPE);

  ROLLED for (uint turn = 0; turn < STORING_TURNS; ++turn) {
    uint values[4][4];
    pick_sums(sums, turn, values);
    OutputQuad quads[4];
    UNROLLED for (uint i = 0; i < 4; ++i) {
      const uint at = tile.row + row_in_tile(turn, i);
      const Line row = make_line(at, args.m, args.row_scaling, ROWS_BATCHED ? tile.batch : 0);
      quads[i] = OutputQuad(c + (at * args.ldc + column) * size_of(OUTPUT_TYPE), row, columns);
      if (OUTPUT_TYPE == S32) continue;
      UNROLLED for (uint j = 0; j < 4; ++j) {
        const float earlier = READS_C ? quads[i].load(j) : 0;
        values[i][j] =
            floatBitsToUint(before_activation(args, values[i][j], row, columns[j], earlier));
      }
    }
    if (ACTIVATION != 0) {
      UNROLLED for (auto& row : values) {
        UNROLLED for (uint& value : row) value = floatBitsToUint(activated(uintBitsToFloat(value)));
      }
    }
    UNROLLED for (uint i = 0; i < 4; ++i) quads[i].store(values[i]);
  }
}
