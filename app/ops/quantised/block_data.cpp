#include "ops/quantised/block_data.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <vector>

#include "onegpu/detail/parallel.hpp"
#include "ops/random.hpp"

namespace onegpu::app {
namespace {

constexpr std::uint64_t blocks_a_task = 4096;

float sign(std::uint64_t bits) { return bits % 2 == 0 ? 1 : -1; }

/// Of either sign, and such that its largest multiple is between about 1/4 and 1.
float random_scale(std::uint64_t bits, float largest_multiple) {
  const auto mantissa = static_cast<float>(1024 + (bits >> 1) % 1024) / 1024;
  const float binade = (bits >> 11) % 2 == 0 ? 0.25F : 0.5F;
  return sign(bits) * mantissa * binade /
         static_cast<float>(std::bit_ceil(static_cast<unsigned>(largest_multiple)));
}

void set_whole_scales(const BlockFormat& format, BlockBytes block, std::uint64_t bits, float unit) {
  const float size = (bits >> 1) % 2 == 0 ? unit : 2 * unit;
  format.set_scale(block, sign(bits) * size);
  if (format.minimum) format.set_minimum_factor(block, sign(bits >> 2) * size);
  if (format.limit_part_scales != nullptr) format.limit_part_scales(block);
}

void set_scales(const BlockFormat& format, BlockBytes block, BlockScales kind, std::uint64_t bits) {
  const std::uint64_t choice = bits >> 32;
  if (kind == BlockScales::whole) return set_whole_scales(format, block, bits, 1);
  if (kind == BlockScales::mixed && choice % 2 == 0) {
    return set_whole_scales(format, block, bits, format.largest_multiple > 32 ? 0x1p-8F : 0x1p-5F);
  }
  const float factor = kind == BlockScales::wide ? static_cast<float>(1U << choice % 10) : 1;
  float scale = factor * random_scale(bits, format.largest_multiple);
  if (kind == BlockScales::special && choice % 8 == 0) {
    scale = choice % 16 == 0 ? 0 : 0x1p-16F * random_scale(bits, 1);
  }
  format.set_scale(block, scale);
  if (!format.minimum) return;
  format.set_minimum_factor(block,
                            factor * random_scale(bits >> 12, format.minimum->largest_multiple));
}

template <typename Visit>
void for_each_block(Array& bytes, DType type, Visit visit) {
  const auto visit_some = [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t index = begin; index < end; ++index)
      visit(index, block_at(bytes, type, index));
  };
  parallel_ranges(bytes.size() / size_of(type), blocks_a_task, visit_some);
}

}  // namespace

Array generate_blocks(const Tensor& tensor, BlockScales scales, std::uint64_t seed) {
  const BlockFormat& format = block_format(tensor.blocks.value());
  const std::uint64_t key = random_key(seed, tensor.name);
  Array bytes(DType::u8, tensor.shape);
  for_each_block(bytes, format.type, [&](std::uint64_t index, BlockBytes block) {
    const std::uint64_t block_key = random_bits(key, index);
    for (std::size_t at = 0; at < block.size(); at += 8) {
      const std::uint64_t bits = random_bits(block_key, 1 + at / 8);
      std::memcpy(&block[at], &bits, std::min<std::size_t>(8, block.size() - at));
    }
    set_scales(format, block, scales, random_bits(block_key, 0));
  });
  return bytes;
}

void scale_blocks(Array& bytes, DType type, const std::function<float(std::uint64_t)>& factor) {
  const BlockFormat& format = block_format(type);
  for_each_block(bytes, type, [&](std::uint64_t index, BlockBytes block) {
    const float times = factor(index);
    format.set_scale(block, times * format.scale(block));
    if (format.minimum) format.set_minimum_factor(block, times * format.minimum_factor(block));
  });
}

void make_weights_small(Array& bytes, DType type) {
  const BlockFormat& format = block_format(type);
  for_each_block(bytes, type,
                 [&](std::uint64_t /*index*/, BlockBytes block) { format.make_small(block); });
}

double typical_weight(const Array& bytes, DType type) {
  const std::uint64_t all = bytes.size() / size_of(type) * traits(type).block_elements;
  std::vector<float> weights(std::min<std::uint64_t>(all, 4096));
  read_weights(bytes, type, 0, weights.size(), weights.data());
  const double squares = std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0);
  return squares > 0 ? std::sqrt(squares / static_cast<double>(weights.size())) : 1;
}

}  // namespace onegpu::app
