// Generated masks.
#pragma once

#include <cstdint>

#include "arrays/tensor.hpp"
#include "onegpu/attention.hpp"
#include "ops/pass_designer.hpp"

namespace onegpu::app::attention {

Tensor mask_tensor(const AttentionProblem& p);

/// `key` is that of the run's random numbers.
Array generate_mask(const AttentionProblem& p, PassRun run, std::uint64_t key);

/// So many rounds of Pass::counts have a row that sees everything, one that sees a part, and one
/// that sees nothing.
std::uint64_t mask_rounds(const AttentionProblem& p);

}  // namespace onegpu::app::attention
