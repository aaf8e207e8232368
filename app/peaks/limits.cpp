#include "peaks/limits.hpp"

#include <algorithm>

#include "model/operation.hpp"
#include "report/report.hpp"

namespace onegpu::app {
namespace {

/// The type that matrix units get of the problem's f32 inputs, unless they are split.
DType narrowed_type(const Result& result) {
  return problem_word(result, "narrow_to") == name(Narrowing::bf16) ? DType::bf16 : DType::f16;
}

/// Empty for a user's shader, and for integers and PTX, whose peaks are not measured.
std::string arithmetic_peak(const Result& result) {
  const std::vector<VariantInfo> variants = model_named(result.op).variants({});
  const auto variant = std::ranges::find(variants, result.variant, &VariantInfo::name);
  const std::string type = element_type(result);
  if (variant == variants.end() || type == name(DType::s8) || type == name(DType::u8)) return {};
  if (!variant->portable) return {};
  if (variant->family.ends_with("split")) return matrix_peak(DType::f32);
  if (variant->matrix_units) {
    const auto input = static_cast<DType>(parse_choice(type, dtype_names));
    return matrix_peak(input == DType::f32 ? narrowed_type(result) : input);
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
