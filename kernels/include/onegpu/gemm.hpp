// C = activation(alpha * op(A) * op(B) + beta * C + bias), row-major.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"

namespace onegpu {

/// Sizes, leading dimensions, offsets and strides count elements.
struct GemmProblem {
  std::uint64_t m = 0, n = 0, k = 0;
  DType dtype = DType::f32;  ///< Of A and B, unless dtype_a or dtype_b is given.
  bool trans_a = false, trans_b = false;
  float alpha = 1;  ///< With 0, A and B are not read.
  float beta = 0;   ///< With 0, C is not read.
  std::uint64_t batch = 1;
  std::uint64_t lda = 0, ldb = 0, ldc = 0;  ///< 0 is dense.
  std::uint64_t offset_a = 0, offset_b = 0, offset_c = 0, offset_bias = 0;
  /// From one matrix of the batch to the next. Absent is rows * ld; 0 shares an input.
  std::optional<std::uint64_t> stride_a, stride_b, stride_c;
  bool bias = false;  ///< One value a column, shared by the batch.
  Activation activation;
  /// Both are integers, or neither. Only B may have a block type, which implies trans_b.
  std::optional<DType> dtype_a, dtype_b;
  DType dtype_c = DType::f32;  ///< Also of the bias. s32 is for integer inputs with no epilogue.
  Narrowing narrow_to = Narrowing::none;
  DType accumulate = DType::f32;  ///< f16 lets a fast kernel keep its sums in f16.
  /// For integer inputs: a sum is multiplied by scale_a of its row, then by scale_b of its column.
  /// Both are f32, and shared by the batch.
  bool scales = false;

  [[nodiscard]] DType type_a() const { return dtype_a.value_or(dtype); }
  [[nodiscard]] DType type_b() const { return dtype_b.value_or(dtype); }

  bool operator==(const GemmProblem&) const = default;
};

/// The problem with its leading dimensions, strides and trans_b filled in.
/// Throws InvalidArgument.
GemmProblem resolve(const GemmProblem& problem);

/// Its operands are a, b, c and bias; then scale_a and scale_b if it has scales; then `prepared`
/// if the options say so. Throws InvalidArgument or Unsupported.
Plan plan(const GemmProblem& problem, const Capabilities& device,
          const KernelOptions& options = {});

std::vector<VariantInfo> gemm_variants(const Capabilities& device);

/// The variants that take the problem on a device that has all they need. Throws InvalidArgument.
std::vector<std::string> variants_taking(const GemmProblem& problem, const KernelOptions& options);

}  // namespace onegpu
