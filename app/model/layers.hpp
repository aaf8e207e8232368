// Cases and results as the layers of models.
#pragma once

#include <algorithm>
#include <vector>

#include "model/case.hpp"
#include "model/result.hpp"

namespace onegpu::app {

/// At least one.
inline std::vector<LayerUse> uses_of(const Case& c) {
  if (!c.uses.empty()) return c.uses;
  return {{c.name, c.suite, c.tags, c.role, c.count, c.recorded_share, c.stored_share}};
}

inline std::vector<LayerUse> uses_of(const Result& r) {
  if (!r.uses.empty()) return r.uses;
  return {
      {r.name, r.suite, r.tags, r.role.value_or(""), r.count, r.recorded_share, r.stored_share}};
}

/// The layers that were read from a model's file have this tag. For a LayerUse or a Case.
bool is_tagged_model(const auto& layer) { return std::ranges::count(layer.tags, "model") > 0; }

/// If so, all cases of its suite and tags add up to a total.
inline bool makes_a_model(const LayerUse& use) { return use.count != 1 || is_tagged_model(use); }

}  // namespace onegpu::app
