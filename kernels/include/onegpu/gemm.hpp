// C = activation(alpha * op(A) * op(B) + beta * C + bias), row-major.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "onegpu/types.hpp"

namespace onegpu {

/// How rows are spread over experts: evenly, most on a few, or all on the same ones.
enum class Routing { uniform, skewed, same };
inline constexpr std::array<std::string_view, 3> routing_names{"uniform", "skewed", "same"};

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
  /// B holds so many matrices, stride_b apart, and the bias and scale_b so many rows. Row t of A is
  /// multiplied by the matrices ids[t, 0], ids[t, 1] and so on. An id out of range gives zeros.
  std::optional<std::uint64_t> experts;
  std::uint64_t experts_used = 1;      ///< `ids` is s32 of shape (m, used), and C is (m, used, n).
  bool a_per_expert = false;           ///< A is (m, used, k), as in a down projection.
  Routing routing = Routing::uniform;  ///< For generating ids. Every plan takes any ids.

  [[nodiscard]] DType type_a() const { return dtype_a.value_or(dtype); }
  [[nodiscard]] DType type_b() const { return dtype_b.value_or(dtype); }
  [[nodiscard]] std::uint64_t rows_of_a() const { return a_per_expert ? rows_of_c() : m; }
  [[nodiscard]] std::uint64_t rows_of_c() const { return m * experts_used; }

  bool operator==(const GemmProblem&) const = default;
};

/// The problem with its leading dimensions, strides and trans_b filled in.
/// Throws InvalidArgument.
GemmProblem resolve(const GemmProblem& problem);

/// Its operands are a, b, c and bias; then scale_a and scale_b if it has scales; then ids if it
/// has experts; then `prepared` if the options say so. Throws InvalidArgument or Unsupported.
Plan plan(const GemmProblem& problem, const Capabilities& device,
          const KernelOptions& options = {});

std::vector<VariantInfo> gemm_variants(const Capabilities& device);

/// The variants that take the problem on a device that has all they need. Throws InvalidArgument.
std::vector<std::string> variants_taking(const GemmProblem& problem, const KernelOptions& options);

}  // namespace onegpu
