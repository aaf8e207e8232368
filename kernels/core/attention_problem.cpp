#include <cmath>
#include <string>

#include "core/rules.hpp"
#include "onegpu/attention.hpp"

namespace onegpu {
namespace {

constexpr std::uint32_t cache_block = 32;

void require_valid_head(const Field& size) {
  if (size.value > max_head_dim) refuse(size, "must be at most " + std::to_string(max_head_dim));
}

void require_valid_cache(const char* field, DType type, const Field& size) {
  if (is_floating(type)) return;
  if (traits(type).block_elements != cache_block) {
    refuse(field, name(type), "must be f32, f16, bf16 or a block type of 32 weights");
  }
  if (size.value % cache_block != 0) {
    refuse(size, "must be a whole number of " + std::string(name(type)) +
                     " blocks, which hold 32 weights each");
  }
}

void require_valid_types(const AttentionProblem& p) {
  if (is_block(p.dtype)) {
    refuse("dtype", name(p.dtype), "block types are for dtype_k and dtype_v alone");
  }
  require_floating(p.dtype_q ? "dtype_q" : "dtype", p.type_q());
  require_valid_cache(p.dtype_k ? "dtype_k" : "dtype", p.type_k(), {"head_dim", p.head_dim});
  require_valid_cache(p.dtype_v ? "dtype_v" : "dtype", p.type_v(), {"value_dim", p.value_dim});
  require_floating("dtype_o", p.dtype_o);
  require_floating("dtype_mask", p.dtype_mask);
  require_valid_sums(p.accumulate);
}

void require_not_negative(const char* field, float value) {
  require_finite(field, value);
  if (value < 0) refuse(field, std::to_string(value), "must not be negative");
}

void require_valid_scores(const AttentionProblem& p) {
  require_finite("scale", *p.scale);
  require_not_negative("softcap", p.softcap);
  require_not_negative("alibi", p.alibi);
  if (p.softcap != 0 && !(std::isnormal(p.softcap) && std::isnormal(1 / p.softcap))) {
    refuse("softcap", std::to_string(p.softcap), "it and its reciprocal must be normal in f32");
  }
  if (p.mask) return;
  if (p.alibi != 0) refuse("alibi", std::to_string(p.alibi), "there is no mask for its slopes");
  if (p.dtype_mask != DType::f32) refuse("dtype_mask", name(p.dtype_mask), "there is no mask");
}

}  // namespace

AttentionProblem resolve(const AttentionProblem& problem) {
  AttentionProblem p = problem;
  if (p.kv_heads == 0) p.kv_heads = p.heads;
  if (p.value_dim == 0) p.value_dim = p.head_dim;
  if (p.capacity == 0) p.capacity = p.keys;
  const Field batch{"batch", p.batch};
  const Field heads{"heads", p.heads};
  const Field kv_heads{"kv_heads", p.kv_heads};
  const Field queries{"queries", p.queries};
  const Field keys{"keys", p.keys};
  const Field capacity{"capacity", p.capacity};
  const Field head_dim{"head_dim", p.head_dim};
  const Field value_dim{"value_dim", p.value_dim};
  require_at_least(1, {heads, queries, keys, head_dim, batch, kv_heads, value_dim, capacity});
  require_at_least(0, {{"window", p.window}});
  require_valid_head(head_dim);
  require_valid_head(value_dim);
  if (p.heads % p.kv_heads != 0) refuse(kv_heads, "must divide heads = " + std::to_string(p.heads));
  if (p.capacity < p.keys) refuse(capacity, "must be at least keys = " + std::to_string(p.keys));
  const Field& wider = p.head_dim > p.value_dim ? head_dim : value_dim;
  checked_product({batch, heads, queries, wider});
  checked_product({batch, kv_heads, capacity, wider});
  checked_product({queries, keys});

  if (!p.scale) p.scale = static_cast<float>(1 / std::sqrt(static_cast<double>(p.head_dim)));
  if (p.window != 0) p.causal = true;
  require_valid_types(p);
  require_valid_scores(p);
  return p;
}

}  // namespace onegpu
