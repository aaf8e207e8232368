// Names the mistake behind a wrong output of attention. Each pass adds one thing that can go wrong
// to those before it, so the pass that fails, and a few of its rows, tell which it is.
#pragma once

#include <optional>

#include "ops/attention/wrong_rows.hpp"

namespace onegpu::app::attention {

std::optional<Mistake> recognize(const WrongRows& rows);

// These take a first wrong row that is finite.

/// For Pass::counts: about which keys a query sees.
std::optional<Mistake> key_mistake(const WrongRows& rows);
/// For the passes whose scores differ: about the weight that each key gets.
std::optional<Mistake> weight_mistake(const WrongRows& rows);

/// It shows as NaN, or as zeros.
Mistake no_maximum(const AttentionProblem& p);

}  // namespace onegpu::app::attention
