// Holds two profiles against each other, on problems that neither was fitted to.
#pragma once

#include <cstddef>
#include <span>

#include "calibrate/calibration.hpp"

namespace onegpu::app {

struct ProfileTrial {
  std::size_t problems = 0;
  /// The time of the challenger's choice over that of the holder's, in the geometric mean.
  double time_ratio = 1;
};

/// Each of the two is the device with one profile. It takes the cases in their order, for as long
/// as the budget lasts, and passes over those that would take long.
ProfileTrial try_profile(const Capabilities& challenger, const Capabilities& holder,
                         std::span<const Case> cases, const PlanTimer& timer, Seconds budget);

/// Measured speeds give way only to a clear win, and mere estimates to all but a clear loss.
bool challenger_wins(const ProfileTrial& trial, bool holder_was_measured);

}  // namespace onegpu::app
