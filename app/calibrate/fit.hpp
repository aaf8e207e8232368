// Fits a profile to measured times. It knows nothing of the cost model: it asks the planners.
#pragma once

#include <functional>
#include <span>

#include "calibrate/timed_problem.hpp"
#include "onegpu/profile.hpp"

namespace onegpu::app {

enum class FitAim {
  times,    ///< Estimates near the times, above all those of a problem's faster variants.
  choices,  ///< Above all, the fastest variant as each choice. For a profile that is near.
};

/// The figures before any time is known.
struct Expectation {
  Profile profile;
  bool measured = false;  ///< On the same chip. It then takes more times to move them.
};

/// Starts from the device's profile, and strays from `expected` only as far as the times ask.
/// It ends early once `go_on` is false.
Profile fit_profile(const Expectation& expected, const Capabilities& device,
                    std::span<const TimedProblem> problems, FitAim aim,
                    const std::function<bool()>& go_on);

}  // namespace onegpu::app
