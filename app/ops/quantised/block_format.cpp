#include "ops/quantised/block_format.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace onegpu::app {
namespace {

using Bytes = const std::uint8_t*;

float half_at(Bytes bytes) { return decode(DType::f16, bytes[0] | unsigned{bytes[1]} << 8); }

void set_half(std::uint8_t* bytes, float value) {
  const std::uint32_t bits = encode(DType::f16, value);
  bytes[0] = static_cast<std::uint8_t>(bits);
  bytes[1] = static_cast<std::uint8_t>(bits >> 8);
}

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

/// Half the power of two that the byte stands for, since the levels below are doubled.
float mxfp4_scale(std::uint8_t exponent) { return std::ldexp(1.0F, exponent - 128); }

constexpr std::array mxfp4_levels{0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12};

void mxfp4(Bytes block, std::size_t /*run*/, float* out) {
  scale_codes(mxfp4_scale(block[0]), no_offset, out,
              [=](auto i) { return mxfp4_levels.at(nibble(block + 1, i)); });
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

void limit_q4_k(BlockBytes block) {
  for (std::uint8_t& byte : block.subspan(4, 8)) byte &= 0x0f;
}

void limit_q5_k(BlockBytes block) {
  limit_q4_k(block);
  for (const std::size_t scales : {4, 12}) {
    for (std::uint8_t& byte : block.subspan(scales, 4)) byte &= 0xf7;
  }
}

void limit_q6_k(BlockBytes block) {
  for (std::uint8_t& byte : block.subspan(192, 16)) byte = static_cast<std::uint8_t>(byte % 16 - 8);
}

constexpr SmallWeights small_by(std::initializer_list<BytePattern> patterns,
                                std::uint32_t largest = 2) {
  SmallWeights weights{.largest = largest};
  std::ranges::copy(patterns, weights.patterns.begin());
  return weights;
}

// clang-format off
constexpr auto formats = std::to_array<BlockFormat>({
    {DType::q4_0, q4_0, 0, 8, {}, {2, 16},
     small_by({{{2, 16}, 0x66, 0x11}})},
    {DType::q4_1, q4_1, 0, 15, MinimumField{2, 1}, {4, 16},
     small_by({{{4, 16}, 0, 0x11}})},
    {DType::q5_0, q5_0, 0, 16, {}, {6, 16},
     small_by({{{2, 4}, 0}, {{6, 16}, 0xee, 0x11}})},
    {DType::q5_1, q5_1, 0, 31, MinimumField{2, 1}, {8, 16},
     small_by({{{4, 4}, 0}, {{8, 16}, 0, 0x11}})},
    {DType::q8_0, q8_0, 0, 128, {}, {},
     small_by({{{2, 32}, 0xfe, 0x01}})},
    {DType::q2_k, q2_k, 80, 15 * 3, MinimumField{82, 15}, {},
     small_by({{{0, 16}, 0x11}, {{16, 64}, 0xaa, 0x55}})},
    {DType::q3_k, q3_k, 108, 32 * 4, {}, {},
     small_by({{{0, 32}, 0}, {{32, 64}, 0xaa, 0x55}, {{96, 8}, 0x11}, {{104, 4}, 0xaa}})},
    {DType::q4_k, q4_k, 0, 63 * 15, MinimumField{2, 63}, {16, 128},
     small_by({{{4, 8}, 1}, {{12, 4}, 0x11}, {{16, 128}, 0x22, 0x11}}), limit_q4_k},
    {DType::q5_k, q5_k, 0, 63 * 31, MinimumField{2, 63}, {48, 128},
     small_by({{{4, 8}, 1}, {{12, 4}, 0x11}, {{16, 32}, 0}, {{48, 128}, 0x22, 0x11}}), limit_q5_k},
    {DType::q6_k, q6_k, 208, 128 * 32, {}, {0, 128},
     small_by({{{0, 128}, 0xee, 0x11}, {{128, 64}, 0x55}, {{192, 16}, 1}}), limit_q6_k},
    {DType::iq4_nl, iq4_nl, 0, 127, {}, {2, 16},
     small_by({{{2, 16}, 0x88, 0x11}}, 13)},
    {DType::mxfp4, mxfp4, 0, 12, {}, {1, 16},
     small_by({{{1, 16}, 0x11, 0x88}}, 1)},
});
// clang-format on

}  // namespace

float BlockFormat::scale(BlockBytes block) const {
  return type == DType::mxfp4 ? mxfp4_scale(block[scale_at]) : half_at(&block[scale_at]);
}

void BlockFormat::set_scale(BlockBytes block, float value) const {
  if (type != DType::mxfp4) return set_half(&block[scale_at], value);
  block[scale_at] = static_cast<std::uint8_t>(std::clamp(std::ilogb(value), -128, 127) + 128);
}

float BlockFormat::minimum_factor(BlockBytes block) const {
  return half_at(&block[minimum.value().at]);
}

void BlockFormat::set_minimum_factor(BlockBytes block, float value) const {
  set_half(&block[minimum.value().at], value);
}

const BlockFormat& block_format(DType type) {
  return formats.at(static_cast<std::size_t>(type) - static_cast<std::size_t>(DType::q4_0));
}

BlockBytes block_at(Array& bytes, DType type, std::uint64_t index) {
  // NOLINTNEXTLINE(*-reinterpret-cast): bytes as numbers
  return {reinterpret_cast<std::uint8_t*>(&bytes.bytes()[index * size_of(type)]), size_of(type)};
}

void read_weights(const Array& bytes, DType type, std::uint64_t start, std::uint64_t count,
                  float* out, std::uint64_t out_step) {
  const BlockFormat& format = block_format(type);
  const std::uint64_t per_block = traits(type).block_elements;
  std::array<float, run_weights> run{};
  for (std::uint64_t at = start; at < start + count; at += run_weights) {
    // NOLINTNEXTLINE(*-reinterpret-cast): bytes as numbers
    const auto* block = reinterpret_cast<Bytes>(&bytes.bytes()[at / per_block * size_of(type)]);
    format.decode(block, at % per_block / run_weights, run.data());
    for (const float weight : run) {
      *out = weight;
      out += out_step;
    }
  }
}

}  // namespace onegpu::app
