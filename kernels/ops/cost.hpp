// A rough model of a GPU's time, in clock cycles. It only has to rank variants.
#pragma once

#include <cstdint>

#include "onegpu/capabilities.hpp"
#include "ops/variant.hpp"

namespace onegpu::ops {

/// From the end of one dispatch until the next, which waits for it, has its first data.
inline constexpr double barrier_cycles = 4500;

/// Of a pass that only moves this many bytes, read plus written.
double streaming_cycles(const Capabilities& device, double bytes);

/// Of `workgroups` tiles that each take `k` terms.
double tile_cycles(const Capabilities& device, const Tile& tile, double workgroups, double k);

}  // namespace onegpu::ops
