// The rows of the GEMM and convolution variant tables, and what each needs of a device.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"

namespace onegpu::ops {

/// The loop that forms the sums.
enum class Engine { plain, matrix, split, fragments, streamed, rows, depthwise, flat, fallback };

/// How the operands reach that loop.
enum class Route { direct, packed, pointwise, im2col };

struct Family {
  std::string_view name;
  Engine engine = Engine::fallback;
  Route route = Route::direct;
  std::string_view description;
};

struct Tile {
  std::uint32_t m = 1, n = 1, k = 1;     ///< One step of a workgroup.
  std::uint32_t part_m = 1, part_n = 1;  ///< The sums of one thread, or of one subgroup.
  std::uint32_t ahead = 0;               ///< As AHEAD in the shaders.
  bool late_fetch = false;               ///< As LATE_FETCH in the shaders.
  bool late_slice = false;               ///< As LATE_SLICE in the shaders.
  bool deep_fetch = false;               ///< As DEEP_FETCH in the shaders.
  bool early_exit = false;               ///< As EARLY_EXIT in the shaders.
  std::uint32_t threads = 0;             ///< 0 if it follows from the parts.
  double rate = 1;      ///< Multiply-adds a cycle of a compute unit, in the cost model.
  double resident = 1;  ///< Workgroups that a compute unit holds at a time.
};

struct Variant {
  Family family;
  Tile tile;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool packs_fragments() const;
  [[nodiscard]] bool uses_matrix_units() const;
  [[nodiscard]] bool is_deterministic() const;
  [[nodiscard]] bool takes(DType type) const;
  [[nodiscard]] std::uint32_t threads(const Capabilities& device) const;

  /// The deepest fragment that divides the tile, for inputs of this type.
  [[nodiscard]] std::optional<MatrixShape> fragment(const Capabilities& device, DType type) const;

  /// Why it cannot take inputs of this type on this device; empty if it can.
  [[nodiscard]] std::string obstacle(const Capabilities& device, DType type) const;
  [[nodiscard]] VariantInfo info(const Capabilities& device) const;
};

}  // namespace onegpu::ops
