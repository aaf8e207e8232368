// The data on which each fault of an attention kernel shows, at any number of keys.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "arrays/tensor.hpp"
#include "onegpu/attention.hpp"
#include "ops/pass_designer.hpp"

namespace onegpu::app::attention {

/// The size of V's elements in Pass::counts. A mean of them over many keys is still a normal f16.
inline constexpr float counted_value = 4;

std::vector<PassRun> passes_of(const AttentionProblem& p, Mode mode);

/// Nothing for a tensor that the case's fill gives. K and V do not have their poison yet.
std::optional<Array> pass_data(const AttentionProblem& p, const Tensor& tensor, PassRun run,
                               std::uint64_t seed);

}  // namespace onegpu::app::attention
