// Dense tensors on the host, held in the type that the device reads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "onegpu/types.hpp"

namespace onegpu::app {

enum class Element { f32, f16, bf16, u8 };

constexpr Element element_of(DType type) {
  if (type == DType::f32) return Element::f32;
  return type == DType::f16 ? Element::f16 : Element::bf16;
}

constexpr std::uint64_t element_bytes(Element element) {
  if (element == Element::f32) return 4;
  return element == Element::u8 ? 1 : 2;
}

/// The bits of `value`, rounded to nearest even. u8 also saturates.
std::uint32_t encode(Element element, float value);
float decode(Element element, std::uint32_t bits);

/// The largest error of encode() for values up to this magnitude.
double rounding_error(Element element, double magnitude);
/// The magnitude from which encode() gives infinity.
double overflow_threshold(Element element);
float smallest_normal(Element element);
/// Every whole number up to this one is exact.
double largest_exact_integer(Element element);

/// What memory holds before a kernel writes it. For floats it is a signalling NaN, which no
/// arithmetic gives back, so an element that still holds it was not written.
std::uint32_t poison(Element element);

using Shape = std::vector<std::uint64_t>;

std::uint64_t element_count(const Shape& shape);
/// The coordinates of a row-major index.
Shape coordinates(const Shape& shape, std::uint64_t index);

class Array {
 public:
  /// Its contents are undefined until they are written.
  Array(Element element, Shape shape);
  [[nodiscard]] Array clone() const;

  [[nodiscard]] Element element() const { return element_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] std::span<std::byte> bytes() { return {data_.get(), size_ * width_}; }
  [[nodiscard]] std::span<const std::byte> bytes() const { return {data_.get(), size_ * width_}; }

  [[nodiscard]] std::uint32_t bits(std::uint64_t index) const {
    if (width_ == 4) return load<std::uint32_t>(index);
    return width_ == 2 ? load<std::uint16_t>(index) : load<std::uint8_t>(index);
  }
  void set_bits(std::uint64_t index, std::uint32_t bits) {
    if (width_ == 4) return store(index, bits);
    if (width_ == 2) return store(index, static_cast<std::uint16_t>(bits));
    store(index, static_cast<std::uint8_t>(bits));
  }

  [[nodiscard]] float get(std::uint64_t index) const { return decode(element_, bits(index)); }
  void set(std::uint64_t index, float value) { set_bits(index, encode(element_, value)); }

  /// Widens `count` elements, `step` apart from `start`, to out[0], out[out_step], ...
  void read(std::uint64_t start, std::uint64_t step, std::uint64_t count, float* out,
            std::uint64_t out_step = 1) const;

 private:
  template <typename T>
  [[nodiscard]] T load(std::uint64_t index) const {
    T value;
    std::memcpy(&value, data_.get() + index * sizeof(T), sizeof(T));
    return value;
  }
  template <typename T>
  void store(std::uint64_t index, T value) {
    std::memcpy(data_.get() + index * sizeof(T), &value, sizeof(T));
  }

  Element element_;
  Shape shape_;
  std::uint64_t size_;
  std::uint64_t width_;
  // A vector would zero it on one thread, which takes longer than filling it on all.
  std::unique_ptr<std::byte[]> data_;  // NOLINT(*-avoid-c-arrays)
};

/// Tensors by name.
using Arrays = std::map<std::string, Array, std::less<>>;

/// A copy in which each run of `rows` x `columns` elements is read as that matrix's transpose.
Array transposed(const Array& array, std::uint64_t rows, std::uint64_t columns);

}  // namespace onegpu::app
