// From a framework's product of two tensors, of any rank and strides, to a GEMM.
#pragma once

#include <cstdint>
#include <vector>

#include "import/row.hpp"

namespace onegpu::app {

using Sizes = std::vector<std::uint64_t>;

struct StridedTensor {
  Sizes sizes;    ///< The outermost axis first.
  Sizes strides;  ///< In elements. None for a dense, row-major tensor.
  /// It is stored with its last two axes swapped, which strides cannot show for a size of 1.
  bool transposed = false;
};

/// Throws CannotRun if they overflow.
Sizes dense_strides(const Sizes& sizes);

/// The same memory with its last two axes swapped.
StridedTensor transposed(StridedTensor operand);

/// Sets the sizes and layouts of NumPy's a @ b. Throws CannotRun and InputError.
void set_product(StridedTensor a, StridedTensor b, ImportedRow& row);

/// Makes the product's B one of so many experts, of which each row of A uses some.
void set_experts(std::uint64_t experts, std::uint64_t used, bool a_per_expert, ImportedRow& row);

/// Adds beta times a tensor of these sizes to the product, whose result has so many columns.
void set_addend(const Sizes& sizes, const Word& beta, std::uint64_t columns, ImportedRow& row);

}  // namespace onegpu::app
