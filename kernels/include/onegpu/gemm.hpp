// C = activation(alpha * op(A) * op(B) + beta * C + bias), row-major, with f32 output.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"

namespace onegpu {

/// Sizes, leading dimensions, offsets and strides count elements.
struct GemmProblem {
  std::uint64_t m = 0, n = 0, k = 0;
  DType dtype = DType::f32;  ///< Of A and B. C and the bias are f32.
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

  bool operator==(const GemmProblem&) const = default;
};

/// The problem with its leading dimensions and strides filled in. Throws InvalidArgument.
GemmProblem resolve(const GemmProblem& problem);

/// Its operands are a, b, c and bias. Throws InvalidArgument or Unsupported.
Plan plan(const GemmProblem& problem, const Capabilities& device,
          const KernelOptions& options = {});

std::vector<VariantInfo> gemm_variants(const Capabilities& device);

}  // namespace onegpu
