#include "ops/window_regions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>

namespace onegpu::app {
namespace {

/// An axis that is cut into tiles.
struct Cuts : WindowAxis {
  std::uint64_t tile;

  /// Whether a tap of this position lies outside its tile or the image.
  [[nodiscard]] bool near(std::uint64_t position) const {
    const std::uint64_t start = position / tile * tile;
    return position < start + before || position + after >= std::min(start + tile, size);
  }
};

/// The usual ones that leave some pixels clear of their seams; first the axis as one tile.
std::vector<Cuts> tilings(WindowAxis axis) {
  const std::uint64_t reach = axis.before + axis.after;
  std::vector<Cuts> all{{axis, axis.size}};
  for (const std::uint64_t tile : {512, 256, 128, 96, 64, 48, 32, 24, 16, 12, 8, 4}) {
    if (tile < axis.size && tile > reach && reach > 0) all.push_back({axis, tile});
  }
  return all;
}

}  // namespace

Region side_borders(WindowAxis across, PixelOf pixel_of) {
  return {"side-borders",
          "only the pixels with taps beyond the left or right edge are wrong, as when those wrap "
          "into the neighbouring rows because the column is not checked",
          [across, pixel_of = std::move(pixel_of)](std::uint64_t i) {
            return across.leaves(pixel_of(i)[1]);
          }};
}

std::vector<Region> missing_halos(WindowAxis down, WindowAxis across, const PixelOf& pixel_of) {
  std::vector<Region> regions;
  for (const Cuts& y : tilings(down)) {
    for (const Cuts& x : tilings(across)) {
      std::vector<std::string> seams;
      if (x.tile < x.size) seams.push_back(fmt::format("{} columns", x.tile));
      if (y.tile < y.size) seams.push_back(fmt::format("{} rows", y.tile));
      if (seams.empty()) continue;
      regions.push_back({"missing-halo",
                         fmt::format("only the pixels beside seams every {} are wrong: their tiles "
                                     "lack the neighbours' pixels",
                                     fmt::join(seams, " and ")),
                         [x, y, pixel_of](std::uint64_t i) {
                           const auto [row, column] = pixel_of(i);
                           return x.near(column) || y.near(row);
                         }});
    }
  }
  return regions;
}

}  // namespace onegpu::app
