// A family is one way to do some kind of work, such as a product or a filter. With one of its tiles
// it is a variant. Each has a file in this folder that says what it takes, what it needs, how fast
// it should be, and its passes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "onegpu/capabilities.hpp"
#include "onegpu/profile.hpp"
#include "planning/draft.hpp"
#include "planning/input_types.hpp"
#include "planning/tile.hpp"

namespace onegpu::planning {

struct FamilyFacts {
  std::string_view name;
  std::string_view description;
  bool deterministic = false;
  bool matrix_units = false;
  bool needs_block_weights = false;
  bool needs_experts = false;
  bool portable = true;
};

/// What can be asked of a family without a problem. Listing and profiles need no more.
class Family {
 public:
  /// The tiles must outlive it.
  Family(FamilyFacts facts, std::span<const Tile> tiles) : facts_(facts), tiles_(tiles) {}
  virtual ~Family() = default;

  [[nodiscard]] const FamilyFacts& facts() const { return facts_; }
  [[nodiscard]] std::span<const Tile> all_tiles() const { return tiles_; }
  /// By default the family's name and the tile's size, as in "plain-64x64x16".
  [[nodiscard]] virtual std::string variant_name(const Tile& tile) const;

  [[nodiscard]] virtual bool takes(const InputTypes& types) const = 0;
  /// What the device lacks for the tile, given types that the family takes; empty if nothing.
  [[nodiscard]] virtual std::string device_obstacle(const Tile& tile, const InputTypes& types,
                                                    const Capabilities& device) const = 0;
  /// For a device whose profile has no measured one.
  [[nodiscard]] virtual TileSpeed estimated_speed(const Tile& tile,
                                                  const Capabilities& device) const = 0;

 private:
  FamilyFacts facts_;
  std::span<const Tile> tiles_;
};

/// `Work` is a problem as its planner has prepared it. Its types() are ones that the family takes.
template <typename Work>
class FamilyOf : public Family {
 public:
  using Family::Family;

  /// Why the tile cannot take the work on any device; empty if it can.
  [[nodiscard]] virtual std::string shape_obstacle(const Tile&, const Work&) const { return {}; }
  /// Whether the tile is considered without being forced.
  [[nodiscard]] virtual bool is_candidate(const Tile&, const Work&) const { return true; }
  /// Each with its estimated time. Throws Unsupported at a limit of size.
  virtual void add_passes(Draft& draft, const Tile& tile, const Work& work) const = 0;
};

/// What a workgroup asks of a device.
struct Needs {
  std::uint32_t threads = 0;
  std::uint64_t shared_bytes = 0;
  bool storage_16bit = true;
  bool pinned_subgroups = false;
};

/// Which of them the device does not meet; empty if it meets all.
std::string unmet(const Needs& needs, const Capabilities& device);

/// A guess at how many workgroups of threads with so many sums each a compute unit holds.
double estimated_residents(std::uint32_t threads, std::uint32_t sums_a_thread,
                           const Capabilities& device);

}  // namespace onegpu::planning
