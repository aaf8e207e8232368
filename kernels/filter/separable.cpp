// A row pass writes f32 sums to scratch, and a column pass reads them. A tile's n counts the runs
// of part_n pixels in the first, and cells in the second.
#include <algorithm>

#include "filter/families.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

constexpr auto tiles = std::to_array<Tile>({
    {.m = 32, .n = 32, .part_m = 8, .part_n = 8},
});

/// The loops take four taps a turn, and load once in each.
double turns(std::uint64_t taps) { return real(divide_up(taps, 4)); }

FilterPass row_pass(const Tile& tile, std::uint32_t threads, const Filter& filter) {
  const double chunks = real(tile.part_n / 4 + 1 + 2 * filter.halo_chunks());
  const double cells = real(tile.part_n / filter.cell());
  // Neighbouring threads store their cells a run apart.
  const ThreadWork work{.taps = real(tile.part_n * filter.kernel_w),
                        .pixels_read = 4 * chunks,
                        .accesses = chunks + cells,
                        .scattered = scattered(filter, chunks) + cells * tile.part_n,
                        .waits = turns(filter.kernel_w)};
  return {.shader = "filter/rows",
          .threads = threads,
          .m = threads / tile.n,
          .n = tile.n * tile.part_n,
          .part_m = tile.part_m,
          .part_n = tile.part_n,
          .taps_a_pixel = filter.kernel_w,
          .work = work};
}

FilterPass column_pass(const Tile& tile, std::uint32_t threads, const Filter& filter) {
  const std::uint64_t outputs = tile.part_m * filter.cell();
  const ThreadWork work{.taps = real(outputs * filter.kernel_h),
                        .pixels_written = real(outputs),
                        .accesses = real(2 * tile.part_m + filter.kernel_h),
                        .waits = turns(filter.kernel_h)};
  return {.shader = "filter/columns",
          .threads = threads,
          .m = tile.m,
          .n = tile.n * filter.cell(),
          .part_m = tile.part_m,
          .part_n = tile.part_n,
          .taps_a_pixel = filter.kernel_h,
          .work = work};
}

class Separable : public FilterFamily {
 public:
  Separable()
      : FilterFamily("separable", "a row pass feeds a column pass through an f32 image in scratch",
                     tiles) {}

  [[nodiscard]] std::string variant_name(const Tile& /*tile*/) const override {
    return "separable";
  }
  [[nodiscard]] std::string shape_obstacle(const Tile& /*tile*/,
                                           const Filter& filter) const override {
    return separation_obstacle(filter);
  }

  /// In bands of as many rows as the scratch has room for.
  void add_passes(Draft& draft, const Tile& tile, const Filter& filter) const override {
    FilterPasses passes(draft, filter, Weights::factors);
    const std::uint64_t row_bytes = divide_up(filter.width, filter.cell()) * cell_bytes;
    const std::uint64_t halo = 2 * filter.radius_y();
    const auto bytes_of = [&](std::uint64_t rows) { return (rows + halo) * row_bytes; };
    std::uint64_t rows = filter.height;
    while (rows > 1 && (bytes_of(rows) > max_indexed_bytes || !draft.has_room(bytes_of(rows)))) {
      rows = divide_up(rows, 2);
    }
    require_within("the size of the row sums, in bytes,", bytes_of(rows), max_indexed_bytes);
    FilterPass across = row_pass(tile, threads_of(tile), filter);
    FilterPass down = column_pass(tile, threads_of(tile), filter);
    across.row_sums = down.row_sums = draft.allocate(bytes_of(rows));
    for (std::uint64_t top = 0; top < filter.height; top += rows) {
      const Band band{static_cast<std::int64_t>(top), std::min(rows, filter.height - top)};
      across.band = {band.top - static_cast<std::int64_t>(halo / 2), band.rows + halo};
      down.band = band;
      passes.add(across);
      passes.add(down);
    }
  }

 protected:
  /// One for each run of the second pass.
  [[nodiscard]] std::uint32_t threads_of(const Tile& tile) const override {
    return tile.m / tile.part_m * tile.n;
  }
};

}  // namespace

const FilterFamily& filter_separable() {
  static const Separable family;
  return family;
}

}  // namespace onegpu::planning
