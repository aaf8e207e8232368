#include "verify/blocks.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "onegpu/detail/parallel.hpp"
#include "onegpu/detail/rounding.hpp"
#include "ops/random.hpp"

namespace onegpu::app {
namespace {

constexpr double fewest_samples = 16;
constexpr double most_samples = 2048;

/// The start and the length of the sample that holds a position on an axis.
std::pair<std::uint64_t, std::uint64_t> span_around(std::uint64_t position, std::uint64_t length) {
  if (length <= sample_side) return {0, length};
  constexpr std::uint64_t half = sample_side / 2;
  const std::uint64_t centre = (position + half) / sample_side * sample_side;
  const std::uint64_t start = std::max(centre, half) - half;
  return {start, std::min(centre + half, length) - start};
}

}  // namespace

Block sample_around(const Extent& whole, std::uint64_t plane, std::uint64_t row,
                    std::uint64_t column) {
  const auto [top, rows] = span_around(row, whole.rows);
  const auto [left, columns] = span_around(column, whole.columns);
  return {plane, top, left, rows, columns};
}

std::vector<Block> all_blocks(const Extent& whole) {
  // The sums of a block stay in the L2 cache. A small output, whose sums may yet be long, is cut
  // finer so that every core has a share. A block of few rows is the wider for it.
  std::uint64_t side = 192;
  const auto count = [&] {
    return whole.planes * divide_up(whole.rows, side) * divide_up(whole.columns, side);
  };
  while (side > 48 && count() < worker_count()) side /= 2;
  const std::uint64_t width = whole.rows < sample_side ? 4 * side : side;
  std::vector<Block> blocks;
  for (std::uint64_t plane = 0; plane < whole.planes; ++plane) {
    for (std::uint64_t row = 0; row < whole.rows; row += side) {
      for (std::uint64_t column = 0; column < whole.columns; column += width) {
        blocks.push_back({plane, row, column, std::min(side, whole.rows - row),
                          std::min(width, whole.columns - column)});
      }
    }
  }
  return blocks;
}

std::vector<Block> sample_blocks(const Extent& whole, double elements, std::uint64_t seed,
                                 std::span<const std::uint64_t> suspects) {
  std::set<Block> blocks;
  for (std::uint64_t corner = 0; corner < 8; ++corner) {
    blocks.insert(sample_around(whole, corner / 4 * (whole.planes - 1),
                                corner / 2 % 2 * (whole.rows - 1),
                                corner % 2 * (whole.columns - 1)));
  }
  const auto each =
      static_cast<double>(std::min(sample_side, whole.rows) * std::min(sample_side, whole.columns));
  const auto count = static_cast<std::uint64_t>(
      std::clamp(std::min(elements, static_cast<double>(whole.size()) / 8) / each, fewest_samples,
                 most_samples));
  const std::uint64_t key = random_key(seed, "samples");
  for (std::uint64_t i = 0; i < count; ++i) {
    std::uint64_t row = random_bits(key, 3 * i) % whole.rows;
    std::uint64_t column = random_bits(key, 3 * i + 1) % whole.columns;
    // A quarter lie on the four edges.
    if (i % 16 < 2) row = i % 2 * (whole.rows - 1);
    if (i % 16 >= 14) column = i % 2 * (whole.columns - 1);
    blocks.insert(sample_around(whole, random_bits(key, 3 * i + 2) % whole.planes, row, column));
  }
  for (const std::uint64_t index : suspects) {
    const Block at = whole.element_at(index);
    blocks.insert(sample_around(whole, at.plane, at.row, at.column));
  }
  return {blocks.begin(), blocks.end()};
}

std::vector<Block> blocks_with_errors(const Extent& whole, const Findings& findings) {
  constexpr std::uint64_t most_blocks = 5;
  std::set<Block> chosen;
  std::uint64_t seen = 0;
  std::uint64_t picked = 0;
  for (const auto& [block, wrong] : findings.wrong_blocks) {
    for (std::uint64_t at = 0; at < wrong.size(); ++at) {
      if (!wrong[at] || seen++ < (2 * picked + 1) * findings.mismatches / (2 * most_blocks))
        continue;
      ++picked;
      // The sample lies at a place of its own along each row, too.
      std::uint64_t along = std::min(at + picked * block.columns / most_blocks, wrong.size() - 1);
      while (!wrong[along]) --along;
      chosen.insert(sample_around(whole, block.plane, block.row + along / block.columns,
                                  block.column + along % block.columns));
    }
  }
  std::vector<Block> blocks(chosen.begin(), chosen.end());
  std::ranges::sort(blocks, std::greater(), &Block::size);
  return blocks;
}

}  // namespace onegpu::app
