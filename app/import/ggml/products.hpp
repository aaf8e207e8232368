// ggml's products: MUL_MAT, OUT_PROD and MUL_MAT_ID.
#pragma once

#include "import/ggml/parameters.hpp"
#include "import/types.hpp"

namespace onegpu::app::ggml {

/// With the permission that ggml takes: to round f32 activations to 16 bits, or to 8 where the
/// weights have a block type.
RowTypes product_types(DType activations, DType weights);

/// The same for so many rows of activations. Beyond a few, ggml also keeps its sums in f16.
RowTypes product_types(DType activations, DType weights, std::uint64_t rows);

void translate_product(const Parameters& test, bool is_outer, ImportedRow& row);
void translate_experts(const Parameters& test, ImportedRow& row);

}  // namespace onegpu::app::ggml
