#include "ops/attention/signs.hpp"

#include <algorithm>
#include <cmath>

#include "ops/quantised/block_format.hpp"
#include "ops/random.hpp"

namespace onegpu::app::attention {
namespace {

/// How a block type says +1 and -1. Where it has a minimum, that is -1.
struct SignCodes {
  DType type;
  unsigned plus, minus;
  float scale;
};

constexpr auto sign_codes = std::to_array<SignCodes>({
    {DType::q4_0, 9, 7, 1},
    {DType::q4_1, 2, 0, 1},
    {DType::q5_0, 17, 15, 1},
    {DType::q5_1, 2, 0, 1},
    {DType::q8_0, 1, 0xff, 1},
    {DType::iq4_nl, 9, 7, 0.125F},
    {DType::mxfp4, 2, 10, 0.5F},
});

/// The block starts as zeros. Fifth bits lie in the four bytes before the nibbles.
void put_code(const BlockFormat& format, BlockBytes block, std::size_t i, unsigned code) {
  if (format.type == DType::q8_0) {
    block[2 + i] = static_cast<std::uint8_t>(code);
    return;
  }
  const std::size_t nibbles = format.nibbles.start;
  block[nibbles + i % 16] |= static_cast<std::uint8_t>(code % 16 << (i / 16 * 4));
  if (code >= 16) block[nibbles - 4 + i / 8] |= static_cast<std::uint8_t>(1U << i % 8);
}

void write_block(DType type, const SignedRow& row, std::uint64_t first, BlockBytes block) {
  std::ranges::fill(block, 0);
  if (row.value == 0) return;
  const BlockFormat& format = block_format(type);
  const SignCodes& codes = *std::ranges::find(sign_codes, type, &SignCodes::type);
  format.set_scale(block, codes.scale * row.value);
  if (format.minimum) format.set_minimum_factor(block, -row.value);
  const bool scale_lost_its_sign = (format.scale(block) < 0) != (row.value < 0);
  for (std::size_t i = 0; i < run_weights; ++i) {
    const bool minus = row.is_negated(first + i) != scale_lost_its_sign;
    put_code(format, block, i, minus ? codes.minus : codes.plus);
  }
}

}  // namespace

SignedRow::Signs random_signs(std::uint64_t key) {
  SignedRow::Signs signs;
  for (std::size_t word = 0; word < signs.size(); ++word) signs.at(word) = random_bits(key, word);
  return signs;
}

void write_row(const Rows& rows, std::uint64_t number, const SignedRow& row, Array& array) {
  const std::uint64_t start = number * rows.width;
  if (is_block(rows.type)) {
    for (std::uint64_t first = 0; first < rows.width; first += run_weights) {
      write_block(rows.type, row, first, block_at(array, rows.type, (start + first) / run_weights));
    }
    return;
  }
  const std::array bits{encode(rows.type, row.value), encode(rows.type, -row.value)};
  for (std::uint64_t i = 0; i < rows.width; ++i)
    array.set_bits(start + i, bits[row.is_negated(i) ? 1 : 0]);
}

}  // namespace onegpu::app::attention
