// ggml's FLASH_ATTN_EXT.
#pragma once

#include "import/ggml/parameters.hpp"
#include "onegpu/attention.hpp"

namespace onegpu::app::ggml {

/// Q and the output are f32, and Q may be rounded as a product's activations are.
void set_cache_types(DType k, DType v, AttentionProblem& layer);

void translate_attention(const Parameters& test, ImportedRow& row);

}  // namespace onegpu::app::ggml
