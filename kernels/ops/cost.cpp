#include "ops/cost.hpp"

#include <algorithm>
#include <cmath>

namespace onegpu::ops {
namespace {

constexpr double bytes_per_unit_cycle = 13;
constexpr double memory_latency = 700;
/// Filling and draining a tile's loop, in the steps of k that would take as long.
constexpr double extra_steps = 3;

double units(const Capabilities& device) {
  return device.compute_units != 0 ? device.compute_units : 32;
}

}  // namespace

double streaming_cycles(const Capabilities& device, double bytes) {
  return bytes / (units(device) * bytes_per_unit_cycle);
}

double tile_cycles(const Capabilities& device, const Tile& tile, double workgroups, double k) {
  const double steps = std::ceil(k / tile.k) + extra_steps;
  const double step_cycles = static_cast<double>(tile.m) * tile.n * tile.k / tile.rate;
  const double each_unit = std::ceil(workgroups / units(device));
  // Workgroups that share a unit hide each other's waits.
  return steps *
         std::max(each_unit * step_cycles, std::ceil(each_unit / tile.resident) * memory_latency);
}

}  // namespace onegpu::ops
