#include "ops/cost.hpp"

#include <cmath>

namespace onegpu::ops {
namespace {

constexpr double bytes_per_unit_cycle = 13;
constexpr double memory_latency = 720;
constexpr double round_cycles = 2900;  ///< To fill and drain a tile's loop.
constexpr double aligned_store_cycles = 0.17;
constexpr double store_cycles = 0.42;

double units(const Capabilities& device) {
  return device.compute_units != 0 ? device.compute_units : 32;
}

}  // namespace

double streaming_cycles(const Capabilities& device, double bytes) {
  return bytes / (units(device) * bytes_per_unit_cycle);
}

double tile_cycles(const Capabilities& device, const Tile& tile, const TileWork& work) {
  const double outputs = static_cast<double>(tile.m) * tile.n;
  const double step = outputs * tile.k / tile.rate * work.slowdown;
  const double storing = outputs * (work.aligned_output ? aligned_store_cycles : store_cycles);
  // The more workgroups share a unit, the better they hide each other's waits.
  const auto round = [&](double together) {
    return std::ceil(work.k / tile.k) * std::hypot(together * step, memory_latency) + round_cycles +
           together * storing;
  };
  const double each_unit = std::ceil(work.workgroups / units(device));
  const double full_rounds = std::ceil(each_unit / tile.resident) - 1;
  return std::hypot(
      full_rounds * round(tile.resident) + round(each_unit - full_rounds * tile.resident),
      streaming_cycles(device, work.bytes));
}

}  // namespace onegpu::ops
