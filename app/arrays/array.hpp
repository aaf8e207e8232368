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

/// The bits of `value`, rounded to nearest even. Integers also saturate.
std::uint32_t encode(DType element, float value);
float decode(DType element, std::uint32_t bits);

/// The largest error of encode() for values up to this magnitude.
double rounding_error(DType element, double magnitude);
/// The magnitude from which encode() gives infinity.
double overflow_threshold(DType element);
float smallest_normal(DType element);
/// Every whole number up to this one is exact.
double largest_exact_integer(DType element);

/// What memory holds before a kernel writes it. For floats it is a signalling NaN, which no
/// arithmetic gives back, so an element that still holds it was not written.
std::uint32_t poison(DType element);

using Shape = std::vector<std::uint64_t>;

std::uint64_t element_count(const Shape& shape);
/// The coordinates of a row-major index.
Shape coordinates(const Shape& shape, std::uint64_t index);
/// Where an element of a channels-last tensor would be if its last axis were its second.
std::uint64_t index_in_nchw(const Shape& shape, std::uint64_t index);

class Array {
 public:
  /// Its contents are undefined until they are written. The type is no block type.
  Array(DType element, Shape shape);
  [[nodiscard]] Array clone() const;

  [[nodiscard]] DType element() const { return element_; }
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
  /// As get(), and exact for s32 too.
  [[nodiscard]] double exact(std::uint64_t index) const {
    return element_ == DType::s32 ? static_cast<double>(load<std::int32_t>(index)) : get(index);
  }
  void set(std::uint64_t index, float value) { set_bits(index, encode(element_, value)); }

  /// Sets every element to 0.
  void clear();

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

  DType element_;
  Shape shape_;
  std::uint64_t size_;
  std::uint64_t width_;
  // A vector would zero it on one thread, which takes longer than filling it on all.
  std::unique_ptr<std::byte[]> data_;  // NOLINT(*-avoid-c-arrays)
};

/// Tensors by name.
using Arrays = std::map<std::string, Array, std::less<>>;

Arrays clone(const Arrays& arrays);

bool same_bits(const Array& one, const Array& other);

/// A copy in which each run of `rows` x `columns` elements is read as that matrix's transpose.
Array transposed(const Array& array, std::uint64_t rows, std::uint64_t columns);

}  // namespace onegpu::app
