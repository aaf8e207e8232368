// The time of a whole model, and the layers that take most of it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/result.hpp"

namespace onegpu::app {

/// For each model: its total, then its costliest layers. Results make a model if one of them has a
/// count, or the tag "model".
std::vector<std::string> model_totals(std::span<const Result> results);

}  // namespace onegpu::app
