#include "ops/checksums.hpp"

#include <algorithm>
#include <array>
#include <mutex>

#include "onegpu/detail/parallel.hpp"
#include "onegpu/detail/rounding.hpp"
#include "ops/random.hpp"

namespace onegpu::app {

Checksums Checksums::zeros(const Extent& whole) {
  return {std::vector<double>(whole.planes * whole.rows),
          std::vector<double>(whole.planes * whole.columns)};
}

Checksums checksum_weights(const Extent& whole) {
  Checksums weights = Checksums::zeros(whole);
  for (std::vector<double>* line : {&weights.rows, &weights.columns}) {
    for (std::uint64_t i = 0; i < line->size(); ++i) {
      (*line)[i] = static_cast<double>(1 + random_bits(0, i) % 64);
    }
  }
  return weights;
}

void add_products(const Extent& whole, const BlockReader& read, const Checksums& weights,
                  Checksums& sums) {
  constexpr std::uint64_t side = 256;
  const std::uint64_t down = divide_up(whole.rows, side);
  const std::uint64_t across = divide_up(whole.columns, side);
  std::vector<std::vector<float>> buffers(worker_count());
  std::mutex mutex;
  parallel_for(whole.planes * down * across, [&](std::uint64_t index, unsigned worker) {
    Block block{index / (down * across), index / across % down * side, index % across * side};
    block.rows = std::min(side, whole.rows - block.row);
    block.columns = std::min(side, whole.columns - block.column);
    const std::uint64_t row = block.plane * whole.rows + block.row;
    const std::uint64_t column = block.plane * whole.columns + block.column;
    std::vector<float>& values = buffers[worker];
    values.resize(block.size());
    read(block, values.data());
    std::array<double, side> rows{};
    std::array<double, side> columns{};
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      for (std::uint64_t j = 0; j < block.columns; ++j) {
        const double value = values[i * block.columns + j];
        if (!weights.columns.empty()) rows[i] += value * weights.columns[column + j];
        if (!weights.rows.empty()) columns[j] += value * weights.rows[row + i];
      }
    }
    const std::scoped_lock lock(mutex);
    for (std::uint64_t i = 0; i < block.rows && !weights.columns.empty(); ++i) {
      sums.rows[row + i] += rows[i];
    }
    for (std::uint64_t j = 0; j < block.columns && !weights.rows.empty(); ++j) {
      sums.columns[column + j] += columns[j];
    }
  });
}

}  // namespace onegpu::app
