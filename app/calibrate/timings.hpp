// The measured times that a profile is fitted to.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>

#include "onegpu/capabilities.hpp"

namespace onegpu::app {

/// All that the default choice decides of a plan. Forcing it gives the same plan under any profile.
struct Choice {
  std::string variant;
  std::uint32_t slices = 1;  ///< Of k.

  auto operator<=>(const Choice&) const = default;
};

struct ChoiceTime {
  double us = 0;
  double estimated_us = 0;  ///< By the fitted profile, for whoever works on the cost model.
};

using ChoiceTimes = std::map<Choice, ChoiceTime>;

struct Timings {
  std::string device;
  Capabilities capabilities;
  std::map<std::string, ChoiceTimes> cases;  ///< By id.
};

}  // namespace onegpu::app
