// Conversions between f32 and the two 16-bit types.
#include <algorithm>
#include <bit>
#include <cstdint>

#include "onegpu/types.hpp"

namespace onegpu {
namespace {

constexpr std::uint32_t infinity = 0x7f800000;
constexpr std::uint32_t f16_infinity = 0x7c00;
constexpr std::uint32_t f16_rebias = (127 - 15) << 23;

std::uint32_t shift_to_nearest_even(std::uint32_t bits, unsigned shift) {
  return (bits + (1U << (shift - 1)) - 1 + ((bits >> shift) & 1)) >> shift;
}

std::uint32_t f16_magnitude(std::uint32_t magnitude) {
  if (magnitude > infinity) return 0x7e00;
  const auto value = std::bit_cast<float>(magnitude);
  // Beside 0.5, the last place of an f32 is that of a subnormal f16.
  if (value < 0x1p-14F) return std::bit_cast<std::uint32_t>(value + 0.5F) & 0x7ff;
  return std::min(shift_to_nearest_even(magnitude - f16_rebias, 13), f16_infinity);
}

std::uint32_t bf16_magnitude(std::uint32_t magnitude) {
  return magnitude > infinity ? 0x7fc0 : shift_to_nearest_even(magnitude, 16);
}

}  // namespace

std::uint16_t narrow(DType type, float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  const std::uint32_t magnitude = bits & 0x7fffffff;
  const std::uint32_t sign = (bits >> 16) & 0x8000;
  return static_cast<std::uint16_t>(
      sign | (type == DType::f16 ? f16_magnitude(magnitude) : bf16_magnitude(magnitude)));
}

float widen(DType type, std::uint16_t bits) {
  const std::uint32_t word = bits;
  if (type == DType::bf16) return std::bit_cast<float>(word << 16);
  const std::uint32_t magnitude = word & 0x7fff;
  std::uint32_t wide = (magnitude << 13) + f16_rebias;
  if (magnitude >= f16_infinity) wide |= infinity;
  if (magnitude < 0x400) {
    wide = std::bit_cast<std::uint32_t>(static_cast<float>(magnitude) * 0x1p-24F);
  }
  return std::bit_cast<float>(wide | ((word & 0x8000) << 16));
}

}  // namespace onegpu
