#include "import/ggml/attention.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <vector>

#include "import/ggml/products.hpp"
#include "import/layers/attention.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::app::ggml {
namespace {

/// Older releases have one key for both, as in type_KV and hs.
std::string_view key_of(const Parameters& test, std::string_view key, std::string_view older) {
  return test.has(key) || !test.has(older) ? key : older;
}

std::uint64_t in_whole_blocks(std::uint64_t size, DType type) {
  return round_up(size, traits(type).block_elements);
}

/// The heads of one position lie together.
bool is_permuted(const Parameters& test) {
  if (!test.has("permute")) return false;
  const Sizes order = test.list("permute", rank);
  if (order != Sizes{0, 1, 2, 3} && order != Sizes{0, 2, 1, 3}) {
    throw CannotRun("this order of its axes is not supported");
  }
  return order[1] == 2;
}

AttentionProblem attention_of_test(const Parameters& test, ImportedRow& row) {
  const Sizes shared = test.has("nr23") ? test.list("nr23", 2) : Sizes{test.size_or("nr", 1), 1};
  const std::uint64_t head_dim = test.size(key_of(test, "hsk", "hs"));
  AttentionProblem layer{.heads = test.size("nh") * shared[0],
                         .queries = test.size("nb"),
                         .keys = test.size("kv"),
                         .batch = shared[1],
                         .kv_heads = test.size("nh"),
                         .scale = 1 / std::sqrt(static_cast<float>(head_dim)),
                         .softcap = test.real_or("logit_softcap", 0),
                         .alibi = test.real_or("max_bias", 0),
                         .sinks = test.size_or("sinks", 0) != 0};
  set_cache_types(logged_type(test.text(key_of(test, "type_K", "type_KV"))),
                  logged_type(test.text(key_of(test, "type_V", "type_KV"))), layer);
  layer.head_dim = in_whole_blocks(head_dim, layer.type_k());
  layer.value_dim = in_whole_blocks(test.size(key_of(test, "hsv", "hs")), layer.type_v());
  if (test.has("prec") && test.text("prec") == "def") layer.accumulate = DType::f16;
  if (test.size("mask") != 0) {
    add_mask({layer.batch, 1, layer.queries, layer.keys}, DType::f16, layer, row);
  }
  // A view is the first half of a tensor along its second axis: of the keys, or else of the heads.
  const bool is_view = test.size_or("kv_view", 0) != 0;
  if (is_permuted(test)) {
    layer.layout = AttentionLayout::bshd;
    if (is_view) row.note("K and V are dense here");
  } else if (is_view) {
    layer.capacity = 2 * layer.keys;
  }
  if (test.size_or("v_is_view_of_k", 0) != 0) row.note("V is a tensor of its own here");
  return layer;
}

/// The sources are Q, K and V, and then the mask, which is f16, and the sinks if there are any.
AttentionProblem attention_of_graph(const Parameters& test, ImportedRow& row) {
  enum : std::size_t { scale, max_bias, softcap, precision };
  const auto real = [&](std::size_t index) { return std::bit_cast<float>(test.op_param(index)); };
  const std::vector<Operand> sources = test.sources(3);
  const Sizes& q = sources[0].sizes;
  const Operand& k = sources[1];
  AttentionProblem layer{.heads = q[2],
                         .queries = q[1],
                         .keys = k.sizes[1],
                         .head_dim = q[0],
                         .batch = q[3],
                         .kv_heads = k.sizes[2],
                         .value_dim = sources[2].sizes[0],
                         .softcap = real(softcap),
                         .alibi = real(max_bias)};
  set_cache_types(k.type, sources[2].type, layer);
  if (test.has("op_params")) {
    layer.scale = real(scale);
    if (test.op_param(precision) == 0) layer.accumulate = DType::f16;
  }
  for (const Operand& source : std::span(sources).subspan(3)) {
    if (source.type == DType::f32) {
      layer.sinks = true;
    } else if (source.sizes[0] != 0) {
      add_mask({source.sizes.rbegin(), source.sizes.rend()}, source.type, layer, row);
    }
  }
  if (is_permuted(test) || k.strides[2] <= k.strides[1]) {
    layer.layout = AttentionLayout::bshd;
  } else if (k.strides[1] != 0) {
    layer.capacity = std::max(layer.keys, k.strides[2] / k.strides[1]);
  }
  return layer;
}

}  // namespace

void set_cache_types(DType k, DType v, AttentionProblem& layer) {
  layer.dtype_k = k;
  layer.dtype_v = v;
  layer.narrow_to = product_types(DType::f32, k).narrow_to;
}

void translate_attention(const Parameters& test, ImportedRow& row) {
  constexpr std::size_t most_keys_seen = 4;
  set_attention(test.is_of_a_graph() ? attention_of_graph(test, row) : attention_of_test(test, row),
                row);
  if (test.size_or("n_kv_max", 0) != 0 || test.op_param(most_keys_seen) != 0) {
    row.note("its mask is not known to be sparse here");
  }
}

}  // namespace onegpu::app::ggml
