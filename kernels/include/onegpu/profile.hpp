// The measured speeds of one kind of device, from which the planners estimate each variant's time.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "onegpu/capabilities.hpp"

namespace onegpu {

struct TileSpeed {
  double rate = 1;      ///< Multiply-adds a cycle of one compute unit.
  double resident = 1;  ///< Workgroups that a compute unit holds at a time.
  // The rest are factors on what the cost model takes for any tile.
  double waiting = 1;    ///< The wait for memory in each step.
  double streaming = 1;  ///< The time that it takes to move the operands once.
  double edges = 1;      ///< The start of a workgroup, and its stores.
  double gathering = 1;  ///< What unaligned operands add to a step.
};

/// Those of a tile, by their keys in a file.
inline constexpr auto tile_figures = std::to_array<std::pair<const char*, double TileSpeed::*>>({
    {"rate", &TileSpeed::rate},
    {"resident", &TileSpeed::resident},
    {"waiting", &TileSpeed::waiting},
    {"streaming", &TileSpeed::streaming},
    {"edges", &TileSpeed::edges},
    {"gathering", &TileSpeed::gathering},
});

/// Times are in cycles. They only rank variants, so any steady clock will do.
struct Profile {
  std::string device;  ///< The name of the device that was measured.
  double cycles_per_us = 1750;
  double compute_units = 32;
  double bytes_per_unit_cycle = 13;  ///< Of a pass that only moves data, read plus written.
  double cache_bytes = 30e6;         ///< A pass over so many bytes finds half of them in the cache.
  double cache_speedup = 1.5;        ///< Of moving data that is in the cache.
  /// From the end of one dispatch until the next, which waits for it, has its first data.
  double barrier_cycles = 4500;
  double memory_latency = 720;         ///< Of a load that hits the cache.
  double miss_slowdown = 1.5;          ///< Of one that does not.
  double round_cycles = 2900;          ///< To fill and drain a tile's loop.
  double aligned_store_cycles = 0.17;  ///< For each output.
  double store_cycles = 0.42;
  /// By operation and variant, as in "gemm/plain-64x64x16". Any other's speed is estimated.
  std::map<std::string, TileSpeed, std::less<>> tiles;
};

/// The figures of the whole device, by their keys in a file. Reading, writing and fitting walk
/// this.
inline constexpr auto profile_figures = std::to_array<std::pair<const char*, double Profile::*>>({
    {"cycles_per_us", &Profile::cycles_per_us},
    {"compute_units", &Profile::compute_units},
    {"bytes_per_unit_cycle", &Profile::bytes_per_unit_cycle},
    {"cache_bytes", &Profile::cache_bytes},
    {"cache_speedup", &Profile::cache_speedup},
    {"barrier_cycles", &Profile::barrier_cycles},
    {"memory_latency", &Profile::memory_latency},
    {"miss_slowdown", &Profile::miss_slowdown},
    {"round_cycles", &Profile::round_cycles},
    {"aligned_store_cycles", &Profile::aligned_store_cycles},
    {"store_cycles", &Profile::store_cycles},
});

/// What the planners assume of a device without a profile, with a speed for every variant.
Profile estimated_profile(const Capabilities& device);

/// The profile that the library has for a device of this name; else null.
std::shared_ptr<const Profile> builtin_profile(const std::string& device_name);

}  // namespace onegpu
