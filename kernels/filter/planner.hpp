// The filters' variant table, and what their planner is made of.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "onegpu/filter.hpp"
#include "planning/draft.hpp"

namespace onegpu::planning {

/// A resolved problem, and its weights as factors if they are separable.
struct Filter : FilterProblem {
  std::optional<FilterFactors> factors;

  /// Four pixels are then one aligned load, and lie wholly in or out.
  [[nodiscard]] bool has_aligned_rows() const { return width % 4 == 0 && pitch % 16 == 0; }
};

enum class FilterMethod { patch, strip, fused, separable, tiled, direct };

struct FilterVariant {
  FilterMethod method = FilterMethod::direct;
  /// The tile of a workgroup. Fused and separable count x in cells, as shaders/filter/cells.glsl.
  std::uint32_t x = 1, y = 1;
  std::uint32_t part_x = 1, part_y = 1;  ///< The runs of one thread.
  std::uint32_t threads = 128;
  /// Unforced, it takes radii below these, for each type of pixel.
  std::array<std::uint64_t, 2> chosen_below{max_filter_radius + 1, max_filter_radius + 1};
  bool (*suits)(const Filter&) = nullptr;  ///< A further condition on that, if there is one.

  [[nodiscard]] std::string name() const;
  [[nodiscard]] VariantInfo info(const Capabilities& device) const;
};

/// Unforced, the first row that can run a problem gets it.
std::span<const FilterVariant> filter_table();

enum FilterOperand : std::uint32_t { operand_image, operand_result };

/// Adds the variant's dispatches, or throws Unsupported.
void add_filter_passes(Draft& draft, const Filter& filter, const FilterVariant& variant);

}  // namespace onegpu::planning
