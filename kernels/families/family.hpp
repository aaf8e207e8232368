// A family is one way to compute a product. With one of its tiles it is a variant. Each has a file
// in this folder that says what it takes, what it needs, how fast it should be, and its passes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/profile.hpp"
#include "planning/draft.hpp"
#include "planning/product.hpp"
#include "planning/tile.hpp"

namespace onegpu::planning {

struct FamilyFacts {
  std::string_view name;
  std::string_view description;
  bool deterministic = false;
  bool matrix_units = false;
  bool needs_block_weights = false;
};

class Family {
 public:
  Family(FamilyFacts facts, std::vector<Tile> tiles) : facts_(facts), tiles_(std::move(tiles)) {}
  virtual ~Family() = default;

  [[nodiscard]] const FamilyFacts& facts() const { return facts_; }
  [[nodiscard]] std::span<const Tile> tiles() const { return tiles_; }
  /// By default the family's name and the tile's size, as in "plain-64x64x16".
  [[nodiscard]] virtual std::string variant_name(const Tile& tile) const;

  [[nodiscard]] virtual bool takes(const InputTypes& types) const = 0;
  /// Why the tile cannot take a product of types that the family takes; empty if it can.
  [[nodiscard]] virtual std::string shape_obstacle(const Tile&, const Product&) const { return {}; }
  /// What the device lacks for the tile, given types that the family takes; empty if nothing.
  [[nodiscard]] virtual std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                                    const Capabilities& device) const = 0;
  /// Whether the tile is considered without being forced.
  [[nodiscard]] virtual bool is_candidate(const Tile&, const Product&) const { return true; }
  /// For a device whose profile has no measured one.
  [[nodiscard]] virtual TileSpeed estimated_speed(const Tile& tile,
                                                  const Capabilities& device) const = 0;
  /// Throws Unsupported at a limit of size.
  virtual void add_passes(Draft& draft, const Tile& tile, const Product& product) const = 0;
  /// The same for the products of one convolution, which all read the same images.
  virtual void add_phases(Draft& draft, const Tile& tile, std::span<const Product> phases) const;

 private:
  FamilyFacts facts_;
  std::vector<Tile> tiles_;
};

/// What a workgroup asks of a device. All but `fallback` need 16-bit storage too.
struct Needs {
  std::uint32_t threads = 0;
  std::uint32_t shared_bytes = 0;
};

/// Which of them the device does not meet; empty if it meets all.
std::string unmet(const Needs& needs, const Capabilities& device);

/// A guess at how many workgroups of threads with so many sums each a compute unit holds.
double estimated_residents(std::uint32_t threads, std::uint32_t sums_a_thread,
                           const Capabilities& device);

/// Whether A is of a floating-point type, and B of one or of a block type.
constexpr bool has_real_values(const InputTypes& types) { return is_floating(types.a); }

}  // namespace onegpu::planning
