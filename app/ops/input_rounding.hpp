// How a fast kernel may round the elements of a factor before it multiplies them.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

#include "onegpu/types.hpp"

namespace onegpu::app {

struct InputRounding {
  std::uint32_t precision = 24;  ///< Significant bits that are kept.
  bool f16_range = false;
  bool may_truncate = false;

  /// Matrix units take a tf32 by ignoring the low bits of an f32, and some libraries let them.
  static InputRounding of(Narrowing narrowing) {
    if (narrowing == Narrowing::none) return {};
    if (narrowing == Narrowing::tf32) return {traits(DType::f16).precision, false, true};
    return of(permits_f16(narrowing) ? DType::f16 : DType::bf16);
  }
  static InputRounding of(DType type) { return {traits(type).precision, type == DType::f16}; }

  /// What allows both.
  [[nodiscard]] InputRounding joined(const InputRounding& other) const {
    return {std::min(precision, other.precision), f16_range || other.f16_range,
            may_truncate || other.may_truncate};
  }

  [[nodiscard]] bool exact() const { return precision == 24; }
  [[nodiscard]] double unit_roundoff() const {
    return exact() ? 0 : std::ldexp(1.0, -static_cast<int>(precision));
  }

  /// To nearest even.
  [[nodiscard]] float nearest(float x) const {
    if (exact()) return x;
    // Beside 0.75, the last place of an f32 is that of a subnormal f16.
    if (f16_range && std::abs(x) < smallest_f16) return (x + 0.75F) - 0.75F;
    const std::uint32_t lost = 24 - precision;
    const auto bits = std::bit_cast<std::uint32_t>(x);
    const auto rounded =
        std::bit_cast<float>((bits + (1U << (lost - 1)) - 1 + (bits >> lost & 1)) >> lost << lost);
    return f16_range && std::abs(rounded) > largest_f16
               ? rounded * std::numeric_limits<float>::infinity()
               : rounded;
  }

  /// The other result that is allowed: cut off, or flushed if it is a subnormal f16.
  [[nodiscard]] float cruder(float x) const {
    if (f16_range && std::abs(x) < smallest_f16) return 0;
    if (!may_truncate) return nearest(x);
    const std::uint32_t lost = 24 - precision;
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(x) >> lost << lost);
  }

  [[nodiscard]] float largest_error(float x) const {
    return std::max(std::abs(nearest(x) - x), std::abs(cruder(x) - x));
  }

  static constexpr float smallest_f16 = 0x1p-14F, largest_f16 = 65504;
};

}  // namespace onegpu::app
