// The innermost loop of the reference, in each width of vector that the processor may have.
#pragma once

#include <cstddef>

namespace onegpu::app {

/// `baseline` is what the compiler may assume, which on Arm is NEON. The others are of x86-64.
enum class VectorLevel { baseline, sse4, avx2, avx512 };

/// The widest that this CPU runs. Results do not depend on it.
VectorLevel best_vector_level();

template <typename T>
struct MicroKernel {
  static constexpr std::size_t rows = 6;
  std::size_t columns;
  /// sums[rows][columns] += left[rows][depth] * right[depth][columns], in rising order of depth.
  /// The rows of `sums` are `pitch` apart; the other two are dense.
  void (*run)(std::size_t depth, const T* left, const T* right, T* sums, std::size_t pitch);
};

/// Rounds each product and each sum.
MicroKernel<float> textbook_kernel(VectorLevel level);
/// For f32 values, whose products are exact in double: fusing them changes no bit.
MicroKernel<double> fused_kernel(VectorLevel level);

}  // namespace onegpu::app
