#include "peaks/limits.hpp"

#include <algorithm>

#include "model/operation.hpp"
#include "report/report.hpp"

namespace onegpu::app {
namespace {

/// Empty for a user's shader.
std::string arithmetic_peak(const Result& result) {
  const std::vector<VariantInfo> variants = model_named(result.op).variants({});
  const auto variant = std::ranges::find(variants, result.variant, &VariantInfo::name);
  if (variant == variants.end()) return {};
  const std::string type = element_type(result);
  if (variant->matrix_units) {
    return matrix_peak(static_cast<DType>(parse_choice(type, dtype_names)));
  }
  // Products of f16 inputs are exact, so fusing them changes no bit.
  const bool fuses = result.mode == Mode::fast || type == name(DType::f16);
  return fuses ? fused_peak : unfused_peak;
}

}  // namespace

std::string matrix_peak(DType type) {
  return type == DType::f32 ? "f32_split_gflops" : std::string(name(type)) + "_matrix_gflops";
}

std::optional<Limit> binding_limit(const Result& result, const Peaks& peaks) {
  if (!has_speed(result) || !peaks.contains(copy_peak)) return {};
  const auto arithmetic = peaks.find(arithmetic_peak(result));
  if (arithmetic == peaks.end()) return {};
  return std::ranges::max(
      {Limit{arithmetic->first, giga_rate(result.flops, result) / arithmetic->second},
       Limit{copy_peak, giga_rate(result.bytes, result) / peaks.at(copy_peak)}},
      {}, &Limit::share);
}

}  // namespace onegpu::app
