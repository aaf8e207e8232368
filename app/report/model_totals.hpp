// What a run says of a whole model: its time, its speed in tokens, its memory, and what it lacks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/models.hpp"
#include "report/report.hpp"

namespace onegpu::app {

struct RoleShare {
  std::string name;
  double time_us = 0, share = 0;
};

/// A layer that has no time.
struct LeftOut {
  std::string name;
  std::uint64_t count = 0;

  bool operator==(const LeftOut&) const = default;
};

struct ModelMemory {
  double weight_bytes = 0, cache_bytes = 0;
  std::optional<std::uint64_t> device_bytes;
  std::optional<bool> fits;  ///< Known where the device is.
};

struct ModelTotal {
  Model model;
  double time_us = 0;
  std::uint64_t calls = 0;
  /// "rotation", "eviction" or "rotation and eviction". Absent if a layer has only a hot time.
  std::optional<std::string> cold_method;
  std::optional<double> tokens_per_second;  ///< An upper bound.
  std::optional<double> covered_share;      ///< Of the time that the model's file records.
  std::vector<RoleShare> roles;             ///< The costliest first.
  std::optional<ModelMemory> memory;
  std::vector<LeftOut> left_out;
  std::size_t untimed_cases = 0;
  bool partial = false;  ///< The run may have passed over layers, of which it then knows nothing.
};

/// The time of all its calls: cold where it can be, since a model's other layers push this one's
/// weights out of the caches. Only for a layer that has a speed.
double time_of(const Layer& layer);

/// One for each model that has a time. They point into the report.
std::vector<ModelTotal> model_totals(const Report& report);

}  // namespace onegpu::app
