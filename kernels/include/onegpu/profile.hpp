// The measured speeds of one kind of device, from which the planners estimate each variant's time.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <set>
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
  double shared_bytes_per_unit = 65536;  ///< That a filter's workgroups have between them.

  // Instructions of a thread, in the kernels that have no matrix loop.
  double access_instructions = 5;        ///< A load or a store.
  double cache_line_instructions = 4;    ///< Each cache line that a subgroup's load touches.
  double quad_store_instructions = 3;    ///< An output that is stored in an aligned quad.
  double single_store_instructions = 8;  ///< One that is stored beside other threads'.
  double spread_store_instructions = 4;  ///< One that is stored apart, for each pixel between.
  double unpack_instructions = 2.4;      ///< Turning the bytes of a pixel into floats.
  double pack_instructions = 7.7;        ///< Rounding its sums to bytes.
  double far_border_instructions = 42;   ///< Finding a pixel more than an image away.

  // Loads that a thread waits for together.
  double half_loads_in_flight = 32;    ///< Of single 16-bit values.
  double tested_loads_in_flight = 16;  ///< That each stand under a test.
  double lines_in_flight = 2;          ///< Of whole lines of pixels.

  // What gathering single elements adds to a step. The last three are divided by a tile's side.
  double single_load_gathering = 0.2;  ///< In `direct` and `depthwise`.
  double plain_gathering = 3.5;        ///< In a loop without matrix units.
  double matrix_gathering = 84;        ///< In a loop with them.
  double fused_split_gathering = 20;   ///< In `fused-split`.

  // Attention.
  double softmax_terms = 100;   ///< A score's softmax costs as much as so many terms of a product.
  double cache_gathering = 24;  ///< What decoding K and V adds to a step, times the tile's rows.

  // Factors for single families.
  double byte_fragment_speed = 0.58;      ///< For each 8-bit operand in packed fragments.
  double single_block_speed = 0.85;       ///< Of `block-matrix` with one block a step.
  double strips_staging_ratio = 1.0 / 3;  ///< The time that `strips` stages, over the rest.
  double rows_across_residents = 0.5;     ///< Of `rows` where B's rows are contiguous.

  /// By operation and variant, as in "gemm/plain-64x64x16". Any other's speed is estimated.
  std::map<std::string, TileSpeed, std::less<>> tiles;
  /// Variants, named in the same way, that were wrong or crashed there. They run only if forced.
  std::set<std::string, std::less<>> failed;
};

struct ProfileFigure {
  const char* key;  ///< In a file.
  double Profile::*member;
  bool required = false;  ///< A file may lack the others, which then keep their defaults.
};

/// The figures of the whole device. Reading, writing and fitting walk this.
inline constexpr auto profile_figures = std::to_array<ProfileFigure>({
    {"cycles_per_us", &Profile::cycles_per_us, true},
    {"compute_units", &Profile::compute_units, true},
    {"bytes_per_unit_cycle", &Profile::bytes_per_unit_cycle, true},
    {"cache_bytes", &Profile::cache_bytes, true},
    {"cache_speedup", &Profile::cache_speedup, true},
    {"barrier_cycles", &Profile::barrier_cycles, true},
    {"memory_latency", &Profile::memory_latency, true},
    {"miss_slowdown", &Profile::miss_slowdown, true},
    {"round_cycles", &Profile::round_cycles, true},
    {"aligned_store_cycles", &Profile::aligned_store_cycles, true},
    {"store_cycles", &Profile::store_cycles, true},
    {"shared_bytes_per_unit", &Profile::shared_bytes_per_unit},
    {"access_instructions", &Profile::access_instructions},
    {"cache_line_instructions", &Profile::cache_line_instructions},
    {"quad_store_instructions", &Profile::quad_store_instructions},
    {"single_store_instructions", &Profile::single_store_instructions},
    {"spread_store_instructions", &Profile::spread_store_instructions},
    {"unpack_instructions", &Profile::unpack_instructions},
    {"pack_instructions", &Profile::pack_instructions},
    {"far_border_instructions", &Profile::far_border_instructions},
    {"half_loads_in_flight", &Profile::half_loads_in_flight},
    {"tested_loads_in_flight", &Profile::tested_loads_in_flight},
    {"lines_in_flight", &Profile::lines_in_flight},
    {"single_load_gathering", &Profile::single_load_gathering},
    {"plain_gathering", &Profile::plain_gathering},
    {"matrix_gathering", &Profile::matrix_gathering},
    {"fused_split_gathering", &Profile::fused_split_gathering},
    {"softmax_terms", &Profile::softmax_terms},
    {"cache_gathering", &Profile::cache_gathering},
    {"byte_fragment_speed", &Profile::byte_fragment_speed},
    {"single_block_speed", &Profile::single_block_speed},
    {"strips_staging_ratio", &Profile::strips_staging_ratio},
    {"rows_across_residents", &Profile::rows_across_residents},
});

inline bool has_failed(const Capabilities& device, const std::string& variant_key) {
  return device.profile && device.profile->failed.contains(variant_key);
}

/// What the planners assume of a device without a profile, with a speed for every variant.
Profile estimated_profile(const Capabilities& device);

/// The profile that the library has for a device of this name; else null.
std::shared_ptr<const Profile> builtin_profile(const std::string& device_name);

}  // namespace onegpu
