// out[batch] = a[batch] * transpose(b[batch]): what GEMM and convolution both come down to, as the
// arguments that all their shaders take.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"
#include "ops/constants.hpp"

namespace onegpu::ops {

/// Leading dimension and batch stride count elements.
struct Matrix {
  Address address;
  std::uint64_t ld = 0, stride = 0;
  std::uint32_t layout = ALONG_K;
  bool aligned = false;  ///< As A_ALIGNED or OUTPUT_ALIGNED in the shaders.

  /// A stored matrix of `length` contiguous elements a line, and whether it is in whole units.
  static Matrix stored(Address address, std::uint64_t ld, std::uint64_t stride,
                       std::uint32_t layout, std::uint64_t length, DType type,
                       std::uint64_t unit_bytes = 16);
};

struct Product {
  std::string_view loader = "gemm";  ///< The shader folder that knows how to read b.
  DType input = DType::f32, output = DType::f32;
  Matrix a, b, out;
  Address bias, residual, partial_sums, ranges_a, ranges_b;
  std::uint64_t m = 1, n = 1, k = 0, batch = 1;
  std::uint64_t k_begin = 0, slices = 1, slice_length = 0;  ///< A length of 0 is all of k.
  float alpha = 1, beta = 0;
  Constants constants;  ///< Those that do not follow from the fields above.

  void set_activation(const Activation& activation);
  /// The same, but with its sums stored as they are, in layers of partial_sums.
  [[nodiscard]] Product into_partial_sums() const;
  [[nodiscard]] std::uint64_t partial_sums_bytes(std::uint64_t layers) const;

  [[nodiscard]] Dispatch dispatch(std::string shader, std::uint64_t workgroups) const;
};

}  // namespace onegpu::ops
