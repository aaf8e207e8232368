// A rough model of a GPU's time, in clock cycles. It only has to rank variants. Its constants, and
// the rates of the tiles, are fitted to timings of all variants on an H100.
#pragma once

#include <cstdint>

#include "onegpu/capabilities.hpp"
#include "ops/variant.hpp"

namespace onegpu::ops {

/// From the end of one dispatch until the next, which waits for it, has its first data.
inline constexpr double barrier_cycles = 4500;

/// Of a pass that only moves this many bytes, read plus written.
double streaming_cycles(const Capabilities& device, double bytes);

struct TileWork {
  double workgroups = 0;
  double k = 0;         ///< The terms that each takes.
  double slowdown = 1;  ///< Of a step, against one that loads whole chunks.
  bool aligned_output = true;
  double bytes = 0;  ///< Read and written, each once.
};

double tile_cycles(const Capabilities& device, const Tile& tile, const TileWork& work);

}  // namespace onegpu::ops
