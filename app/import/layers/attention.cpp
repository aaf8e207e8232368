#include "import/layers/attention.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "import/types.hpp"

namespace onegpu::app {
namespace {

/// Frameworks work the usual scale out in their own precision, and it is still the same problem.
bool has_usual_scale(const AttentionProblem& layer) {
  constexpr double rounding = 1e-6;
  return !layer.scale ||
         std::abs(*layer.scale * std::sqrt(static_cast<double>(layer.head_dim)) - 1) < rounding;
}

}  // namespace

void set_attention(const AttentionProblem& layer, ImportedRow& row) {
  for (const auto& [key, size] : {std::pair{"batch", layer.batch},
                                  {"heads", layer.heads},
                                  {"queries", layer.queries},
                                  {"keys", layer.keys},
                                  {"head_dim", layer.head_dim}}) {
    if (size == 0) throw CannotRun("empty attention is not supported");
    row.set(key, size);
  }
  for (const auto& [key, size] : {std::pair{"kv_heads", layer.kv_heads},
                                  {"value_dim", layer.value_dim},
                                  {"window", layer.window},
                                  {"capacity", layer.capacity}}) {
    if (size != 0) row.set(key, size);
  }
  for (const auto& [key, is_on] :
       {std::pair{"causal", layer.causal}, {"mask", layer.mask}, {"sinks", layer.sinks}}) {
    if (is_on) row.set(key, "true");
  }
  if (!has_usual_scale(layer)) row.set("scale", fmt::to_string(*layer.scale));
  if (layer.softcap != 0) row.set("softcap", fmt::to_string(layer.softcap));
  if (layer.alibi != 0) row.set("alibi", fmt::to_string(layer.alibi));
  if (layer.layout == AttentionLayout::bshd) row.set("layout", "bshd");
  set_attention_types(layer, row);
}

void make_causal_from(std::uint64_t position, AttentionProblem& layer, ImportedRow& row) {
  if (position + layer.queries > layer.keys) {
    layer.mask = true;
    return row.note("a mask stands for its causal rule, by which several queries see all keys");
  }
  layer.causal = true;
  layer.capacity = std::max(layer.capacity, std::exchange(layer.keys, position + layer.queries));
}

void add_mask(const Sizes& sizes, DType type, AttentionProblem& layer, ImportedRow& row) {
  layer.mask = true;
  layer.dtype_mask = type;
  if (sizes.size() > 2 && *std::max_element(sizes.begin(), sizes.end() - 2) > 1) {
    row.note("all heads and sequences share one mask here");
  }
}

}  // namespace onegpu::app
