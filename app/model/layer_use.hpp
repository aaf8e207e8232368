// One case may serve several models, or several steps of one, and counts in the total of each.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace onegpu::app {

/// The labels of a case, as one of those models gave them.
struct LayerUse {
  std::string name;
  std::string suite;
  std::vector<std::string> tags;
  std::string role;
  std::uint64_t count = 1;
  std::optional<double> recorded_share, stored_share;

  bool operator==(const LayerUse&) const = default;
};

}  // namespace onegpu::app
