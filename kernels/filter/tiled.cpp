// For any weights: a tile and its halo go to shared memory, and a thread takes every tap of a run.
#include "filter/families.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

constexpr auto tiles = std::to_array<Tile>({
    {.m = 16, .n = 64, .part_n = 8},
});

class Tiled : public FilterFamily {
 public:
  Tiled()
      : FilterFamily(
            "tiled",
            "a tile and its halo in shared memory, and every tap of several pixels a thread",
            tiles) {}

  void add_passes(Draft& draft, const Tile& tile, const Filter& filter) const override {
    // The window that slides along a row reads one chunk ahead.
    const std::uint64_t beyond = 2 * filter.halo_chunks() + 1;
    const std::uint64_t staged = (tile.n / 4 + beyond) * (tile.m + 2 * filter.radius_y());
    const double from_shared = real(filter.kernel_h * (tile.part_n / 4 + beyond));
    const double chunks = real(staged) / tile.parts() + real(tile.part_n / 4);
    const std::uint64_t taps = filter.kernel_h * filter.kernel_w;
    const std::uint64_t row_factors = filter.kind == FilterKind::custom ? 0 : filter.kernel_h;
    const ThreadWork work{.taps = real(tile.part_n * (taps + row_factors)),
                          .pixels_read = 4 * from_shared,
                          .pixels_written = real(tile.part_n),
                          .accesses = chunks + from_shared,
                          .scattered = scattered(filter, chunks),
                          .waits = real(divide_up(staged, tile.parts()))};
    FilterPasses(draft, filter, Weights::grid)
        .add({.shader = "filter/tiled",
              .threads = tile.parts(),
              .m = tile.m,
              .n = tile.n,
              .part_n = tile.part_n,
              .taps_a_pixel = taps,
              .work = work,
              .shared_bytes = staged * 4 * pixel_bytes});
  }
};

}  // namespace

const FilterFamily& filter_tiled() {
  static const Tiled family;
  return family;
}

}  // namespace onegpu::planning
