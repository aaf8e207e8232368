// Which of a device's limits binds a result. docs/measuring.md gives the rule.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/result.hpp"

namespace onegpu::app {

/// By the keys below: GFLOP/s, and GB/s for the copy.
using Peaks = std::map<std::string, double>;

inline constexpr const char* fused_peak = "f32_gflops";
inline constexpr const char* unfused_peak = "f32_unfused_gflops";
inline constexpr const char* copy_peak = "copy_gbps";
/// For f32, that of split products.
std::string matrix_peak(DType type);

/// Nothing for a result with no speed, or whose arithmetic was not measured or is not known.
std::optional<Limit> binding_limit(const Result& result, const Peaks& peaks);

}  // namespace onegpu::app
