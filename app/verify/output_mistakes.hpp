// The mistakes that a kernel of any operation can make in the values of its output.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "verify/assumption.hpp"
#include "verify/marks.hpp"

namespace onegpu::app {

/// It sets aside the elements that were not written, or that are no numbers.
Hypothesis poisoned_elements(const Findings& findings);

/// The output is one number, or a copy of an input.
std::vector<Hypothesis> idle_kernels(const Evidence& evidence);

/// Channels, rows or the like that each hold one number, where that is wrong for some sample.
std::vector<Hypothesis> constant_slices(const Evidence& evidence, std::span<const Sample> samples);

/// Results that were cut, saturated or wrapped, as far as the samples hint.
std::vector<Hypothesis> value_mistakes(const Evidence& evidence, std::span<const Sample> samples);

/// For sums that saturate on their way, which no hypothesis follows: some end at a type's limit.
std::optional<Pattern> stopped_at_limit(const Array& output, std::span<const Sample> samples);

}  // namespace onegpu::app
