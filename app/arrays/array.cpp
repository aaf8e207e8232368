#include "arrays/array.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>
#include <utility>

#include "onegpu/detail/parallel.hpp"

namespace onegpu::app {
namespace {

struct Format {
  double unit_roundoff;
  double overflow;
  float smallest_normal;
  double largest_exact_integer;
  std::uint32_t poison;
};

constexpr double never = std::numeric_limits<double>::infinity();

/// What checking needs of a type besides its row of type_table, in the same order.
constexpr std::array<Format, 6> formats{{
    {0x1p-24, 0x1.ffffffp127, 0x1p-126F, 0x1p24, 0xffa5a5a5},
    {0x1p-11, 65520, 0x1p-14F, 2048, 0xfd5a},
    {0x1p-8, 0x1.ffp127, 0x1p-126F, 256, 0xffa5},
    {0, never, 0, 127, 0xa5},
    {0, never, 0, 255, 0xa5},
    {0, never, 0, 0x1p31 - 1, 0xa5a5a5a5},
}};

const Format& format_of(DType element) { return formats.at(static_cast<std::size_t>(element)); }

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

std::uint32_t encode(DType element, float value) {
  if (element == DType::f32) return std::bit_cast<std::uint32_t>(value);
  if (is_floating(element)) return narrow(element, value);
  const double highest = largest_exact_integer(element);
  const double lowest = element == DType::u8 ? 0 : -highest - 1;
  const double whole =
      std::isnan(value) ? 0 : std::clamp<double>(std::nearbyint(value), lowest, highest);
  const auto bits = static_cast<std::uint32_t>(static_cast<std::int32_t>(whole));
  return element == DType::s32 ? bits : bits & 0xff;
}

float decode(DType element, std::uint32_t bits) {
  switch (element) {
    case DType::f32:
      return std::bit_cast<float>(bits);
    case DType::f16:
      return f16_values()[bits];
    case DType::bf16:
      return std::bit_cast<float>(bits << 16);
    case DType::s8:
      return static_cast<std::int8_t>(bits);
    default:
      return static_cast<float>(static_cast<std::int32_t>(bits));
  }
}

double rounding_error(DType element, double magnitude) {
  if (element == DType::u8) return 0.5;
  const Format& format = format_of(element);
  constexpr std::uint64_t exponent_bits = 0x7ff0000000000000;
  const auto binade =
      std::bit_cast<double>(std::bit_cast<std::uint64_t>(magnitude) & exponent_bits);
  return format.unit_roundoff * std::max<double>(binade, format.smallest_normal);
}

double overflow_threshold(DType element) { return format_of(element).overflow; }
float smallest_normal(DType element) { return format_of(element).smallest_normal; }
double largest_exact_integer(DType element) { return format_of(element).largest_exact_integer; }
std::uint32_t poison(DType element) { return format_of(element).poison; }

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

std::uint64_t index_in_nchw(const Shape& shape, std::uint64_t index) {
  const std::uint64_t channels = shape.back();
  const std::uint64_t pixels =
      std::accumulate(shape.begin() + 1, shape.end() - 1, std::uint64_t{1}, std::multiplies<>());
  const std::uint64_t pixel = index / channels;
  return (pixel / pixels * channels + index % channels) * pixels + pixel % pixels;
}

Array::Array(DType element, Shape shape)
    : element_(element),
      shape_(std::move(shape)),
      size_(element_count(shape_)),
      width_(size_of(element)),
      // NOLINTNEXTLINE(*-avoid-c-arrays)
      data_(std::make_unique_for_overwrite<std::byte[]>(size_ * width_)) {}

Array Array::clone() const {
  Array copy(element_, shape_);
  std::ranges::copy(bytes(), copy.bytes().begin());
  return copy;
}

void Array::clear() {
  parallel_ranges(bytes().size(), 1U << 20, [&](std::uint64_t begin, std::uint64_t end) {
    std::ranges::fill(bytes().subspan(begin, end - begin), std::byte{});
  });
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
    case DType::f32:
      return each([this](std::uint64_t i) { return load<float>(i); });
    case DType::f16:
      return each([this, values = f16_values().data()](std::uint64_t i) {
        return values[load<std::uint16_t>(i)];
      });
    case DType::bf16:
      return each([this](std::uint64_t i) { return decode(DType::bf16, load<std::uint16_t>(i)); });
    case DType::s8:
      return each([this](std::uint64_t i) { return static_cast<float>(load<std::int8_t>(i)); });
    case DType::u8:
      return each([this](std::uint64_t i) { return static_cast<float>(load<std::uint8_t>(i)); });
    default:
      return each([this](std::uint64_t i) { return get(i); });
  }
}

bool same_bits(const Array& one, const Array& other) {
  return std::ranges::equal(one.bytes(), other.bytes());
}

Arrays clone(const Arrays& arrays) {
  Arrays copy;
  for (const auto& [name, array] : arrays) copy.emplace(name, array.clone());
  return copy;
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
