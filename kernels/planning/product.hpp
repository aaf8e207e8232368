// c[batch] = a[batch] * transpose(b[batch]): what GEMM and convolution both come down to.
#pragma once

#include <cstdint>
#include <optional>

#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"
#include "planning/input_types.hpp"
#include "planning/interfaces.hpp"
#include "planning/view.hpp"

namespace onegpu::planning {

/// Where the m x n outputs go. The steps count elements.
struct Output {
  Address address;
  DType type = DType::f32;
  std::uint64_t ld = 0, stride = 0;
  std::optional<ImageOutput> images;  ///< If they are pixels. It then takes the steps' place.
  bool aligned = false;               ///< Four columns are one aligned store.
};

// shaders/common/values.inc explains the values of these two.

enum class Scaling : std::uint32_t {
  none = UNSCALED,
  scaled_sums = SCALED_SUMS,
  repaired_sums = REPAIRED_SUMS,
  factors = FACTORS,
};

enum class BiasFor : std::uint32_t { none = NO_BIAS, columns = PER_COLUMN, rows = PER_ROW };

/// From a sum to an output, in this order.
struct Epilogue {
  Scaling scaling = Scaling::none;
  Address row_scaling, column_scaling;
  float alpha = 1, beta = 0;
  BiasFor bias_for = BiasFor::none;
  Address bias;
  std::optional<Address> residual;
  Activation activation;
};

/// Makes a product one of routed experts. A slot is an entry of `ids`, and has one row of C. It
/// names one of B's matrices, and takes row slot / slots_a_row of A.
struct Routes {
  Address ids;
  std::uint64_t slots = 1, slots_a_row = 1;
  std::uint64_t used = 1;  ///< The slots of one token.
};

struct Product {
  View a, b;
  Output c;
  Epilogue epilogue;
  std::uint64_t batch = 1;
  std::optional<Windows> windows;  ///< If it is a convolution; see planning/windows.hpp.
  Narrowing narrow_to = Narrowing::none;
  std::optional<Routes> routes;

  [[nodiscard]] std::uint64_t m() const { return a.rows; }
  [[nodiscard]] std::uint64_t n() const { return b.rows; }
  [[nodiscard]] std::uint64_t k() const { return a.k; }
  [[nodiscard]] InputTypes types() const { return {a.type, b.type, narrow_to}; }
  [[nodiscard]] DType sum_type() const { return is_integer(a.type) ? DType::s32 : DType::f32; }
};

OutputConstants output_constants(const Product& product);

/// Fills in the members that a pass has from shaders/output/arguments.inc.
template <typename Pass>
Pass with_output(Pass pass, const Product& product) {
  pass.c = product.c.address;
  pass.bias = product.epilogue.bias;
  pass.residual = product.epilogue.residual.value_or(Address{});
  pass.row_scaling = product.epilogue.row_scaling;
  pass.column_scaling = product.epilogue.column_scaling;
  pass.m = product.m();
  pass.n = product.n();
  pass.ldc = product.c.ld;
  pass.stride_c = product.c.stride;
  pass.alpha = product.epilogue.alpha;
  pass.beta = product.epilogue.beta;
  return pass;
}

}  // namespace onegpu::planning
