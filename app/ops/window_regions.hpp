// Where the faults of a sliding window show: at the edges of the image, and at the seams of tiles.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "ops/fault_catalogue.hpp"

namespace onegpu::app {

/// One axis of an output, and how far the window of a pixel reaches along it to either side.
struct WindowAxis {
  std::uint64_t size = 1, before = 0, after = 0;

  /// Whether the window of that position leaves the image.
  [[nodiscard]] bool leaves(std::uint64_t position) const {
    return position < before || position + after >= size;
  }
};

/// Gives the row and the column of an element.
using PixelOf = std::function<std::array<std::uint64_t, 2>(std::uint64_t index)>;

/// The pixels with a tap beyond the left or the right edge.
Region side_borders(WindowAxis across, PixelOf pixel_of);

/// The pixels with a tap beyond their tile, for each usual size of tiles.
std::vector<Region> missing_halos(WindowAxis down, WindowAxis across, const PixelOf& pixel_of);

}  // namespace onegpu::app
