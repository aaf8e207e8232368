// From a framework's attention to a case.
#pragma once

#include <cstdint>

#include "import/layers/product.hpp"
#include "import/row.hpp"
#include "onegpu/attention.hpp"

namespace onegpu::app {

/// Sets every field of the layer that is not at its default. Throws CannotRun.
void set_attention(const AttentionProblem& layer, ImportedRow& row);

/// For a causal rule by which the first query stands at `position`. Ours puts the last query at the
/// last key, so the keys that no query sees become room in the cache.
void make_causal_from(std::uint64_t position, AttentionProblem& layer, ImportedRow& row);

/// For a mask of these sizes, which broadcast to (batch, heads, queries, keys).
void add_mask(const Sizes& sizes, DType type, AttentionProblem& layer, ImportedRow& row);

}  // namespace onegpu::app
