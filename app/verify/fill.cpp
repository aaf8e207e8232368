#include "verify/fill.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "onegpu/detail/parallel.hpp"
#include "ops/quantised/block_data.hpp"
#include "ops/random.hpp"

namespace onegpu::app {
namespace {

/// A multiple of 2^-24 in [0, 1), from the top bits.
float fraction(std::uint64_t bits) {
  return static_cast<float>(static_cast<std::int32_t>(bits >> 40)) * 0x1p-24F;
}

float uniform(std::uint64_t bits) { return 2 * fraction(bits) - 1; }

float sign(std::uint64_t bits) { return static_cast<float>(static_cast<int>(bits % 2) * 2 - 1); }

/// The exponents keep products and their sums within the range of the type.
float wide_range(std::uint64_t bits, DType element) {
  const std::uint64_t lowest = element == DType::f16 ? 127 - 14 : 127 - 30;
  const std::uint64_t count = element == DType::f16 ? 19 : 60;
  const std::uint64_t exponent = lowest + (bits >> 1 & 0xffff) % count;
  return sign(bits) * std::bit_cast<float>(static_cast<std::uint32_t>(exponent << 23 | bits >> 41));
}

/// Uniform data in which every eighth element is an edge of the number line. Only about three of
/// a tensor are Inf or NaN, since each turns many outputs into NaN.
float special(std::uint64_t bits, DType element, std::uint64_t size) {
  const std::uint64_t choice = random_bits(bits, 0);
  const std::uint64_t rare = choice % std::max<std::uint64_t>(size, 64);
  if (rare == 0) return std::numeric_limits<float>::quiet_NaN();
  if (rare < 3) return sign(bits) * std::numeric_limits<float>::infinity();
  const float normal = smallest_normal(element);
  const std::array edges{0.0F, 1.0F, normal, normal / 4};
  return choice >> 61 == 0 ? sign(bits) * edges.at(choice >> 59) : uniform(bits);
}

/// In [1, 2). The low bits of an f32 are just short of rounding up in f16 and TF32, so each of
/// those, and bf16, loses much of it, and always in one direction.
float probe(std::uint64_t bits) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(0x3f800f00 | (bits & 0x7fe0ff)));
}

BlockScales block_scales(Fill fill) {
  if (fill == Fill::integers) return BlockScales::whole;
  if (fill == Fill::wide_range) return BlockScales::wide;
  return fill == Fill::special ? BlockScales::special : BlockScales::usual;
}

/// A u8 is always a random byte.
template <typename Bits>
Array filled_with_bits(const Tensor& tensor, std::uint64_t seed, Bits element) {
  Array array(tensor.element, tensor.shape);
  const std::uint64_t key = random_key(seed, tensor.name);
  parallel_ranges(array.size(), 1U << 16, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t i = begin; i < end; ++i) {
      const std::uint64_t bits =
          random_bits(key, tensor.channels_last ? index_in_nchw(tensor.shape, i) : i);
      array.set_bits(
          i, tensor.element == DType::u8 ? static_cast<std::uint32_t>(bits >> 56) : element(bits));
    }
  });
  return array;
}

template <typename Value>
Array filled(const Tensor& tensor, std::uint64_t seed, Value value) {
  return filled_with_bits(tensor, seed, [&](std::uint64_t bits) {
    return encode(tensor.element, tensor.fill_scale * value(bits));
  });
}

}  // namespace

Array generate(const Tensor& tensor, Fill fill, std::uint64_t seed, bool fits_f16) {
  if (tensor.blocks) return generate_blocks(tensor, block_scales(fill), seed);
  if (tensor.element == DType::s8 && fill != Fill::integers) {
    const float lowest = fill == Fill::positive ? 0 : -128;
    return filled(tensor, seed, [=](std::uint64_t bits) {
      return lowest + std::floor((128 - lowest) * fraction(bits));
    });
  }
  // Some matrix units flush subnormal inputs, so only the special fill has any.
  const auto normal = [least = smallest_normal(tensor.element)](float value) {
    return std::abs(value) < least ? 0.0F : value;
  };
  switch (fill) {
    case Fill::positive:
      return filled(tensor, seed, [&](std::uint64_t bits) { return normal(fraction(bits)); });
    case Fill::integers:
      return filled(tensor, seed,
                    [](std::uint64_t bits) { return static_cast<float>(bits % 7) - 3; });
    case Fill::wide_range:
      return filled(tensor, seed, [&](std::uint64_t bits) {
        return wide_range(bits, fits_f16 ? DType::f16 : tensor.element);
      });
    case Fill::special:
      return filled(tensor, seed, [&](std::uint64_t bits) {
        return special(bits, tensor.element, tensor.layout.size());
      });
    default:
      return filled(tensor, seed, [&](std::uint64_t bits) { return normal(uniform(bits)); });
  }
}

Array generate(const Tensor& tensor, PassRun run, std::uint64_t seed) {
  const bool probes = run.pass == Pass::probe || run.pass == Pass::fused_probe;
  // Stored job folders hold these two as the seed itself gives them.
  if (run.pass != Pass::integers && run.pass != Pass::probe) {
    seed = random_key(seed, name(run.pass)) + run.round;
  }
  if (tensor.blocks) {
    return generate_blocks(tensor, probes ? BlockScales::mixed : BlockScales::whole, seed);
  }
  if (probes) return filled(tensor, seed, [](std::uint64_t bits) { return probe(bits); });
  const std::array signs{encode(tensor.element, -tensor.fill_scale),
                         encode(tensor.element, tensor.fill_scale)};
  return filled_with_bits(tensor, seed, [&](std::uint64_t bits) { return signs[bits % 2]; });
}

}  // namespace onegpu::app
