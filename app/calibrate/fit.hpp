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

/// Starts from `start`, and ends early once `go_on` is false.
Profile fit_profile(Profile start, const Capabilities& device,
                    std::span<const TimedProblem> problems, FitAim aim,
                    const std::function<bool()>& go_on);

}  // namespace onegpu::app
