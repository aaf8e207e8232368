#include "ops/array.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

namespace onegpu::app {
namespace {

struct Format {
  double unit_roundoff;
  double overflow;
  float smallest_normal;
  double largest_exact_integer;
  std::uint32_t poison;
};

constexpr std::array<Format, 4> formats{{
    {0x1p-24, 0x1.ffffffp127, 0x1p-126F, 0x1p24, 0xffa5a5a5},
    {0x1p-11, 65520, 0x1p-14F, 2048, 0xfd5a},
    {0x1p-8, 0x1.ffp127, 0x1p-126F, 256, 0xffa5},
    {0, std::numeric_limits<double>::infinity(), 0, 255, 0xa5},
}};

const Format& format_of(Element element) { return formats.at(static_cast<std::size_t>(element)); }

const std::vector<float>& f16_values() {
  static const std::vector<float> values = [] {
    std::vector<float> all(1U << 16);
    for (std::size_t bits = 0; bits < all.size(); ++bits) {
      all[bits] = widen(DType::f16, static_cast<std::uint16_t>(bits));
    }
    return all;
  }();
  return values;
}

}  // namespace

std::uint32_t encode(Element element, float value) {
  if (element == Element::f32) return std::bit_cast<std::uint32_t>(value);
  if (element == Element::u8) {
    return value > 0 ? static_cast<std::uint32_t>(std::nearbyint(std::min(value, 255.0F))) : 0;
  }
  return narrow(element == Element::f16 ? DType::f16 : DType::bf16, value);
}

float decode(Element element, std::uint32_t bits) {
  if (element == Element::f32) return std::bit_cast<float>(bits);
  if (element == Element::bf16) return std::bit_cast<float>(bits << 16);
  return element == Element::f16 ? f16_values()[bits] : static_cast<float>(bits);
}

double rounding_error(Element element, double magnitude) {
  if (element == Element::u8) return 0.5;
  const Format& format = format_of(element);
  constexpr std::uint64_t exponent_bits = 0x7ff0000000000000;
  const auto binade =
      std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) & exponent_bits);
  return format.unit_roundoff * std::max<double>(binade, format.smallest_normal);
}

double overflow_threshold(Element element) { return format_of(element).overflow; }
float smallest_normal(Element element) { return format_of(element).smallest_normal; }
double largest_exact_integer(Element element) { return format_of(element).largest_exact_integer; }
std::uint32_t poison(Element element) { return format_of(element).poison; }

std::uint64_t element_count(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), std::uint64_t{1}, std::multiplies<>());
}

Shape coordinates(const Shape& shape, std::uint64_t index) {
  Shape at(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    at[axis] = index % shape[axis];
  }
  return at;
}

Array::Array(Element element, Shape shape)
    : element_(element),
      shape_(std::move(shape)),
      size_(element_count(shape_)),
      width_(element_bytes(element)),
      // NOLINTNEXTLINE(*-avoid-c-arrays)
      data_(std::make_unique_for_overwrite<std::byte[]>(size_ * width_)) {}

Array Array::clone() const {
  Array copy(element_, shape_);
  std::ranges::copy(bytes(), copy.bytes().begin());
  return copy;
}

void Array::read(std::uint64_t start, std::uint64_t step, std::uint64_t count, float* out,
                 std::uint64_t out_step) const {
  const auto each = [&](auto value_at) {
    if (step == 1 && out_step == 1) {
      for (std::uint64_t i = 0; i < count; ++i) out[i] = value_at(start + i);
    } else {
      for (std::uint64_t i = 0; i < count; ++i) out[i * out_step] = value_at(start + i * step);
    }
  };
  switch (element_) {
    case Element::f32:
      return each([this](std::uint64_t i) { return load<float>(i); });
    case Element::f16:
      return each([this, values = f16_values().data()](std::uint64_t i) {
        return values[load<std::uint16_t>(i)];
      });
    case Element::bf16:
      return each(
          [this](std::uint64_t i) { return decode(Element::bf16, load<std::uint16_t>(i)); });
    case Element::u8:
      return each([this](std::uint64_t i) { return static_cast<float>(load<std::uint8_t>(i)); });
  }
}

Array transposed(const Array& array, std::uint64_t rows, std::uint64_t columns) {
  Array result(array.element(), array.shape());
  for (std::uint64_t start = 0; start < array.size(); start += rows * columns) {
    for (std::uint64_t row = 0; row < rows; ++row) {
      for (std::uint64_t column = 0; column < columns; ++column) {
        result.set_bits(start + column * rows + row, array.bits(start + row * columns + column));
      }
    }
  }
  return result;
}

}  // namespace onegpu::app
