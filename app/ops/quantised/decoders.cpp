#include "ops/quantised/decoders.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "ops/quantised/block_format.hpp"
#include "ops/quantised/grid_decoders.hpp"

namespace onegpu::app {
namespace {

using Bytes = const std::uint8_t*;

/// Field number `index` of a byte, counted from its lowest bits.
int field(std::uint8_t byte, std::size_t width, std::size_t index) {
  return byte >> (width * index) & ((1 << width) - 1);
}

/// Of 32 codes in 16 bytes: the low nibbles come first.
int nibble(Bytes codes, std::size_t i) { return field(codes[i % 16], 4, i / 16); }

int five_bits(Bytes high, Bytes low, std::size_t i) {
  return 16 * field(high[i / 8], 1, i % 8) + nibble(low, i);
}

/// Writes scale * code(i) + offset for `count` values of i from `first`.
template <typename Code>
void scale_codes(float scale, float offset, float* out, Code code, std::size_t first = 0,
                 std::size_t count = run_weights) {
  for (std::size_t i = first; i < first + count; ++i) {
    out[i] = scale * static_cast<float>(code(i)) + offset;
  }
}

/// Adding it changes nothing, not even the sign of a zero.
constexpr float no_offset = -0.0F;

void q4_0(Bytes block, std::size_t /*run*/, float* out) {
  scale_codes(half_at(block), no_offset, out, [=](auto i) { return nibble(block + 2, i) - 8; });
}

void q4_1(Bytes block, std::size_t /*run*/, float* out) {
  scale_codes(half_at(block), half_at(block + 2), out,
              [=](auto i) { return nibble(block + 4, i); });
}

void q5_0(Bytes block, std::size_t /*run*/, float* out) {
  scale_codes(half_at(block), no_offset, out,
              [=](auto i) { return five_bits(block + 2, block + 6, i) - 16; });
}

void q5_1(Bytes block, std::size_t /*run*/, float* out) {
  scale_codes(half_at(block), half_at(block + 2), out,
              [=](auto i) { return five_bits(block + 4, block + 8, i); });
}

void q8_0(Bytes block, std::size_t /*run*/, float* out) {
  scale_codes(half_at(block), no_offset, out,
              [=](auto i) { return static_cast<std::int8_t>(block[2 + i]); });
}

constexpr std::array iq4_levels{-127, -104, -83, -65, -49, -35, -22, -10,
                                1,    13,   25,  38,  53,  69,  89,  113};

void iq4_nl(Bytes block, std::size_t /*run*/, float* out) {
  scale_codes(half_at(block), no_offset, out,
              [=](auto i) { return iq4_levels.at(nibble(block + 2, i)); });
}

/// Twice the values of the floats, so that they are whole.
constexpr std::array e2m1_levels{0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

void mxfp4(Bytes block, std::size_t /*run*/, float* out) {
  scale_codes(mxfp4_scale(block[0]), no_offset, out,
              [=](auto i) { return e2m1_levels.at(nibble(block + 1, i)); });
}

/// Of 256 codes in 64 bytes: each 32 bytes hold four runs.
int two_bits(Bytes codes, std::size_t run, std::size_t i) {
  return field(codes[run / 4 * 32 + i], 2, run % 4);
}

/// 16 bytes that each hold a part's scale and minimum, 64 of codes, the scale, the minima's factor.
void q2_k(Bytes block, std::size_t run, float* out) {
  for (std::size_t half = 0; half < 2; ++half) {
    const std::uint8_t part = block[2 * run + half];
    scale_codes(
        half_at(block + 80) * static_cast<float>(field(part, 4, 0)),
        -(half_at(block + 82) * static_cast<float>(field(part, 4, 1))), out,
        [=](auto i) { return two_bits(block + 16, run, i); }, 16 * half, 16);
  }
}

/// 32 bytes of third bits, 64 of low bits, 12 of the parts' six-bit scales, the scale.
void q3_k(Bytes block, std::size_t run, float* out) {
  for (std::size_t half = 0; half < 2; ++half) {
    const std::size_t part = 2 * run + half;
    const int part_scale = field(block[96 + part % 8], 4, part / 8) +
                           16 * field(block[104 + part % 4], 2, part / 4) - 32;
    const auto code = [=](auto i) {
      return two_bits(block + 32, run, i) + 4 * field(block[i], 1, run) - 4;
    };
    scale_codes(half_at(block + 108) * static_cast<float>(part_scale), no_offset, out, code,
                16 * half, 16);
  }
}

/// q4_k and q5_k start with the scale, the minima's factor, and 12 bytes of six-bit numbers. Those
/// of the first four runs are whole; the others have their top bits above them.
template <typename Code>
void scale_run_with_minimum(Bytes block, std::size_t run, float* out, Code code) {
  const auto six_bits = [=](std::size_t which) {
    const std::uint8_t first = block[4 + 4 * which + run % 4];
    return static_cast<float>(run < 4 ? first % 64
                                      : first / 64 * 16 + field(block[8 + run], 4, which));
  };
  scale_codes(half_at(block) * six_bits(0), -(half_at(block + 2) * six_bits(1)), out, code);
}

/// Of 256 codes in 128 bytes: each 32 bytes hold two runs.
int four_bits(Bytes codes, std::size_t run, std::size_t i) {
  return field(codes[run / 2 * 32 + i], 4, run % 2);
}

void q4_k(Bytes block, std::size_t run, float* out) {
  scale_run_with_minimum(block, run, out, [=](auto i) { return four_bits(block + 16, run, i); });
}

void q5_k(Bytes block, std::size_t run, float* out) {
  scale_run_with_minimum(block, run, out, [=](auto i) {
    return 16 * field(block[16 + i], 1, run) + four_bits(block + 48, run, i);
  });
}

/// 128 bytes of low nibbles, of which each 64 hold four runs; 64 of high bits; 16 signed scales of
/// parts; the scale.
void q6_k(Bytes block, std::size_t run, float* out) {
  const auto code = [=](auto i) {
    const int low = field(block[run / 4 * 64 + run % 2 * 32 + i], 4, run % 4 / 2);
    return 16 * two_bits(block + 128, run, i) + low - 32;
  };
  for (std::size_t half = 0; half < 2; ++half) {
    const float part_scale = static_cast<std::int8_t>(block[192 + 2 * run + half]);
    scale_codes(half_at(block + 208) * part_scale, no_offset, out, code, 16 * half, 16);
  }
}

/// The scale, the parts' top two bits, their low nibbles, and then runs like those of iq4_nl.
void iq4_xs(Bytes block, std::size_t run, float* out) {
  const int part_scale =
      16 * field(block[2 + run / 4], 2, run % 4) + field(block[4 + run / 2], 4, run % 2) - 32;
  scale_codes(half_at(block) * static_cast<float>(part_scale), no_offset, out,
              [=](auto i) { return iq4_levels.at(nibble(block + 8 + 16 * run, i)); });
}

/// Four scales, and for each of them 8 bytes with 16 codes.
void nvfp4(Bytes block, std::size_t run, float* out) {
  for (std::size_t half = 0; half < 2; ++half) {
    const std::size_t part = 2 * run + half;
    const auto level = [=](auto i) {
      return e2m1_levels.at(field(block[4 + 8 * part + i % 8], 4, i / 8));
    };
    scale_codes(nvfp4_scale(block[part]), no_offset, out + 16 * half, level, 0, 16);
  }
}

void q1_0(Bytes block, std::size_t run, float* out) {
  scale_codes(half_at(block), no_offset, out,
              [=](auto i) { return 2 * field(block[2 + 4 * run + i / 8], 1, i % 8) - 1; });
}

void q2_0(Bytes block, std::size_t run, float* out) {
  scale_codes(half_at(block), no_offset, out,
              [=](auto i) { return field(block[2 + 8 * run + i / 4], 2, i % 4) - 1; });
}

/// Digit number `place` after the point, of byte / 256 in base 3.
int ternary_digit(std::uint8_t byte, std::size_t place) {
  constexpr std::array powers{3, 9, 27, 81, 243};
  return byte * powers.at(place) / 256 % 3;
}

/// Stretches of 32, 16 and 4 bytes, each of which gives all its first digits first; the scale.
void tq1_0(Bytes block, std::size_t run, float* out) {
  scale_codes(half_at(block + 52), no_offset, out, [=](auto i) {
    const std::size_t at = run_weights * run + i;
    if (at < 160) return ternary_digit(block[at % 32], at / 32) - 1;
    if (at < 240) return ternary_digit(block[32 + at % 16], (at - 160) / 16) - 1;
    return ternary_digit(block[48 + at % 4], (at - 240) / 4) - 1;
  });
}

void tq2_0(Bytes block, std::size_t run, float* out) {
  scale_codes(half_at(block + 64), no_offset, out,
              [=](auto i) { return two_bits(block, run, i) - 1; });
}

/// In the order of DType.
constexpr auto decoders = std::to_array<RunDecoder>(
    {q4_0,  q4_1,    q5_0,  q5_1,   q8_0,    q2_k,  q3_k,  q4_k,  q5_k, q6_k, iq4_nl, mxfp4, iq4_xs,
     iq3_s, iq3_xxs, iq2_s, iq2_xs, iq2_xxs, iq1_s, iq1_m, nvfp4, q1_0, q2_0, tq1_0,  tq2_0});
static_assert(decoders.size() == block_type_count);

}  // namespace

RunDecoder decoder_of(DType type) { return decoders.at(block_type_number(type)); }

float half_at(Bytes bytes) { return decode(DType::f16, bytes[0] | unsigned{bytes[1]} << 8); }

float iq1_m_scale(Bytes numbers) {
  std::uint32_t bits = 0;
  for (std::size_t i = 0; i < 4; ++i) bits |= field(numbers[2 * i + 1], 4, 1) << (4 * i);
  return decode(DType::f16, bits);
}

float mxfp4_scale(std::uint8_t exponent) { return std::ldexp(1.0F, exponent - 128); }

/// ggml ignores the sign, and takes the positive NaN as 0.
float nvfp4_scale(std::uint8_t e4m3) {
  if (e4m3 == 0x7f) return 0;
  const int exponent = e4m3 / 8 % 16;
  const auto fraction = static_cast<float>(e4m3 % 8);
  return exponent == 0 ? std::ldexp(fraction, -10) : std::ldexp(8 + fraction, exponent - 11);
}

}  // namespace onegpu::app
