#include "ops/quantised/block_format.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "ops/quantised/decoders.hpp"

namespace onegpu::app {
namespace {

void set_half(std::uint8_t* bytes, float value) {
  const std::uint32_t bits = encode(DType::f16, value);
  bytes[0] = static_cast<std::uint8_t>(bits);
  bytes[1] = static_cast<std::uint8_t>(bits >> 8);
}

void apply(const BytePattern& pattern, BlockBytes block) {
  for (std::size_t i = 0; i < pattern.bytes.size; i += pattern.step) {
    std::uint8_t& byte = block[pattern.bytes.start + i];
    byte = (byte & pattern.kept) | pattern.value;
  }
}

/// An f16 at byte `At`, which is `Steps` times the unit of which the weights are whole multiples.
template <std::size_t At, int Steps = 1>
constexpr ScaleField half_scale{
    [](BlockBytes block) { return half_at(block.data() + At) / Steps; },
    [](BlockBytes block, float value) { set_half(block.data() + At, value * Steps); }};

constexpr ScaleField spread_half_scale{
    [](BlockBytes block) { return iq1_m_scale(&block[48]) / 8; },
    [](BlockBytes block, float value) {
      const std::uint32_t bits = encode(DType::f16, value * 8);
      for (std::size_t i = 0; i < 4; ++i) {
        apply({{49 + 2 * i, 1}, static_cast<std::uint8_t>(bits >> (4 * i) << 4), 0x0f}, block);
      }
    }};

constexpr ScaleField exponent_scale{
    [](BlockBytes block) { return mxfp4_scale(block[0]); },
    [](BlockBytes block, float value) {
      block[0] = static_cast<std::uint8_t>(std::clamp(std::ilogb(value), -128, 127) + 128);
    }};

/// nvfp4 has only its parts' scales. They get one exponent, and keep their fractions.
constexpr ScaleField shared_exponent_scale{
    [](BlockBytes block) {
      const bool is_zero = std::ranges::count(block.first(4), 0) == 4;
      return is_zero ? 0 : std::ldexp(1.0F, block[0] / 8 % 16 - 11);
    },
    [](BlockBytes block, float value) {
      if (value == 0) return apply({{0, 4}, 0}, block);
      const int exponent = std::clamp(std::ilogb(value) + 11, 0, 14);
      apply({{0, 4}, static_cast<std::uint8_t>(8 * exponent), 7}, block);
    }};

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

/// To 30 and 31, or to 32 and 33, which stand for -2 to 1.
void limit_iq4_xs(BlockBytes block) {
  apply({{2, 1}, 0x66}, block);
  apply({{3, 1}, 0x99}, block);
  apply({{4, 2}, 0xe0, 0x11}, block);
  apply({{6, 2}, 0x0e, 0x11}, block);
}

template <std::size_t Start, std::size_t Size, std::uint8_t Bits, std::size_t Step = 1>
void keep_only(BlockBytes block) {
  apply({{Start, Size}, 0, Bits, Step}, block);
}

constexpr SmallWeights small_by(std::initializer_list<BytePattern> patterns,
                                std::uint32_t largest = 2, float scale = 1) {
  SmallWeights weights{.largest = largest, .scale = scale};
  std::ranges::copy(patterns, weights.patterns.begin());
  return weights;
}

// clang-format off
constexpr auto formats = std::to_array<BlockFormat>({
    {DType::q4_0, half_scale<0>, 8, {}, {2, 16},
     small_by({{{2, 16}, 0x66, 0x11}})},
    {DType::q4_1, half_scale<0>, 15, MinimumField{2, 1}, {4, 16},
     small_by({{{4, 16}, 0, 0x11}})},
    {DType::q5_0, half_scale<0>, 16, {}, {6, 16},
     small_by({{{2, 4}, 0}, {{6, 16}, 0xee, 0x11}})},
    {DType::q5_1, half_scale<0>, 31, MinimumField{2, 1}, {8, 16},
     small_by({{{4, 4}, 0}, {{8, 16}, 0, 0x11}})},
    {DType::q8_0, half_scale<0>, 128, {}, {},
     small_by({{{2, 32}, 0xfe, 0x01}})},
    {DType::q2_k, half_scale<80>, 15 * 3, MinimumField{82, 15}, {},
     small_by({{{0, 16}, 0x11}, {{16, 64}, 0xaa, 0x55}})},
    {DType::q3_k, half_scale<108>, 32 * 4, {}, {},
     small_by({{{0, 32}, 0}, {{32, 64}, 0xaa, 0x55}, {{96, 8}, 0x11}, {{104, 4}, 0xaa}})},
    {DType::q4_k, half_scale<0>, 63 * 15, MinimumField{2, 63}, {16, 128},
     small_by({{{4, 8}, 1}, {{12, 4}, 0x11}, {{16, 128}, 0x22, 0x11}}), limit_q4_k},
    {DType::q5_k, half_scale<0>, 63 * 31, MinimumField{2, 63}, {48, 128},
     small_by({{{4, 8}, 1}, {{12, 4}, 0x11}, {{16, 32}, 0}, {{48, 128}, 0x22, 0x11}}), limit_q5_k},
    {DType::q6_k, half_scale<208>, 128 * 32, {}, {0, 128},
     small_by({{{0, 128}, 0xee, 0x11}, {{128, 64}, 0x55}, {{192, 16}, 1}}), limit_q6_k},
    {DType::iq4_nl, half_scale<0>, 127, {}, {2, 16},
     small_by({{{2, 16}, 0x88, 0x11}}, 13)},
    {DType::mxfp4, exponent_scale, 12, {}, {1, 16},
     small_by({{{1, 16}, 0x11, 0x88}}, 1)},
    {DType::iq4_xs, half_scale<0>, 32 * 127, {}, {8, 128},
     small_by({{{2, 2}, 0xaa}, {{4, 4}, 0x11}, {{8, 128}, 0x66, 0x11}}, 22), limit_iq4_xs},
    {DType::iq3_s, half_scale<0>, 31 * 15, {}, {},
     small_by({{{2, 72}, 0}, {{106, 4}, 0}}, 1), keep_only<106, 4, 0x77>},
    {DType::iq3_xxs, half_scale<0, 2>, 31 * 31, {}, {},
     small_by({{{2, 64}, 0}, {{69, 29}, 0, 0x0f, 4}}, 1, 0.5), keep_only<69, 29, 0x3f, 4>},
    {DType::iq2_s, half_scale<0, 8>, 31 * 43, {}, {},
     small_by({{{2, 32}, 0}, {{66, 16}, 0}}, 1, 0.125), keep_only<74, 8, 0x11>},
    {DType::iq2_xs, half_scale<0, 8>, 31 * 43, {}, {},
     small_by({{{2, 64}, 0, 0, 2}, {{3, 63}, 0, 0xfe, 2}, {{66, 8}, 0}}, 1, 0.125),
     keep_only<66, 8, 0x11>},
    {DType::iq2_xxs, half_scale<0, 8>, 31 * 43, {}, {},
     small_by({{{2, 57}, 0, 0, 8}, {{3, 57}, 0, 0, 8}, {{4, 57}, 0, 0, 8}, {{5, 57}, 0, 0, 8},
               {{9, 57}, 0, 0x0f, 8}}, 1, 0.125), keep_only<9, 57, 0x1f, 8>},
    {DType::iq1_s, half_scale<0, 8>, 15 * 9, {}, {},
     small_by({{{2, 32}, 0, 1}, {{34, 16}, 0, 0, 2}, {{35, 15}, 0, 0x80, 2}}, 9)},
    {DType::iq1_m, spread_half_scale, 15 * 9, {}, {},
     small_by({{{0, 32}, 0, 1}, {{32, 16}, 0, 0x88}, {{48, 8}, 0}}, 9)},
    {DType::nvfp4, shared_exponent_scale, 15 * 12, {}, {4, 32},
     small_by({{{0, 4}, 0}, {{4, 32}, 0x11, 0x88}}, 1, 0.125)},
    {DType::q1_0, half_scale<0>, 1, {}, {},
     small_by({}, 1)},
    {DType::q2_0, half_scale<0>, 2, {}, {},
     small_by({{{2, 16}, 0, 0xaa}}, 1)},
    {DType::tq1_0, half_scale<52>, 1, {}, {},
     small_by({{{0, 52}, 0x40, 0x80}}, 1)},
    {DType::tq2_0, half_scale<64>, 2, {}, {},
     small_by({{{0, 64}, 0, 0xaa}}, 1)},
});
// clang-format on
static_assert(formats.size() == block_type_count);

}  // namespace

float BlockFormat::minimum_factor(BlockBytes block) const {
  return half_at(&block[minimum.value().at]);
}

void BlockFormat::set_minimum_factor(BlockBytes block, float value) const {
  set_half(&block[minimum.value().at], value);
}

void BlockFormat::make_small(BlockBytes block) const {
  const float unit = std::copysign(small_weights.scale, scale(block));
  for (const BytePattern& pattern : small_weights.patterns) apply(pattern, block);
  set_scale(block, unit);
  if (minimum) set_minimum_factor(block, unit);
}

const BlockFormat& block_format(DType type) { return formats.at(block_type_number(type)); }

BlockBytes block_at(Array& bytes, DType type, std::uint64_t index) {
  // NOLINTNEXTLINE(*-reinterpret-cast): bytes as numbers
  return {reinterpret_cast<std::uint8_t*>(&bytes.bytes()[index * size_of(type)]), size_of(type)};
}

void read_weights(const Array& bytes, DType type, std::uint64_t start, std::uint64_t count,
                  float* out, std::uint64_t out_step) {
  const RunDecoder decode_run = decoder_of(type);
  const std::uint64_t per_block = traits(type).block_elements;
  std::array<float, run_weights> run{};
  for (std::uint64_t at = start; at < start + count; at += run_weights) {
    // NOLINTNEXTLINE(*-reinterpret-cast): bytes as numbers
    const auto* blocks = reinterpret_cast<const std::uint8_t*>(bytes.bytes().data());
    decode_run(blocks + at / per_block * size_of(type), at % per_block / run_weights, run.data());
    for (const float weight : run) {
      *out = weight;
      out += out_step;
    }
  }
}

}  // namespace onegpu::app
