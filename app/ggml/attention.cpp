// Attention as FLASH_ATTN_EXT.
#include <algorithm>
#include <cstring>

#include "ggml/call.hpp"
#include "ggml/epilogue.hpp"
#include "ggml/precision.hpp"
#include "onegpu/detail/rounding.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app::ggml {
namespace {

constexpr ggml_fp16_t minus_infinity = 0xfc00;

/// llama.cpp hands ggml its cache in steps of 256 keys, and hides those beyond the last with the
/// mask. So does this, where a causal problem's capacity is such a cache's.
std::int64_t keys_given(const Job& job) {
  constexpr std::int64_t step = 256;
  const bool is_padded =
      job.flag("causal") && !job.has_input("mask") && job.size("capacity") % step == 0;
  return is_padded ? static_cast<std::int64_t>(round_up(job.size("keys"), step)) : job.size("keys");
}

/// ggml multiplies by hidden values too, so they are zeros, as in llama.cpp, and not the poison.
void zero_the_padding(const Job& job, Bytes& cache) {
  const std::int64_t capacity = job.size("capacity");
  const bool has_heads_outside = job.word("layout") == "bhsd";
  const std::int64_t runs = job.size("batch") * (has_heads_outside ? job.size("kv_heads") : 1);
  const std::int64_t position_bytes = std::ssize(cache) / runs / capacity;
  for (std::int64_t run = 0; run < runs; ++run) {
    std::fill_n(cache.begin() + (run * capacity + job.size("keys")) * position_bytes,
                (keys_given(job) - job.size("keys")) * position_bytes, std::byte{0});
  }
}

/// ggml knows a causal rule or a window only as a mask, which llama.cpp also makes on the host.
Bytes mask_of(const Job& job) {
  const std::int64_t queries = job.size("queries");
  const std::int64_t keys = keys_given(job);
  const std::int64_t window = job.size("window");
  const bool causal = job.flag("causal");
  Bytes mask = job.has_input("mask") ? job.read_input("mask", GGML_TYPE_F16)
                                     : Bytes(queries * keys * sizeof(ggml_fp16_t));
  for (std::int64_t query = 0; causal && query < queries; ++query) {
    const std::int64_t position = query + job.size("keys") - queries;
    for (std::int64_t key = 0; key < keys; ++key) {
      if (key <= position && (window == 0 || key > position - window)) continue;
      std::memcpy(&mask.at((query * keys + key) * sizeof(ggml_fp16_t)), &minus_infinity,
                  sizeof(ggml_fp16_t));
    }
  }
  return mask;
}

ggml_tensor* add_mask(Call& call) {
  const Job& job = call.job();
  if (!job.has_input("mask") && !job.flag("causal")) return nullptr;
  if (job.has_input("mask") && job.word("dtype_mask") != "f16") {
    throw Unsupported("ggml's mask is f16, so give --dtype-mask f16");
  }
  return call.input("mask", GGML_TYPE_F16, {keys_given(job), job.size("queries")},
                    [&job] { return mask_of(job); });
}

/// The first `used` positions, as (element, position, head, batch).
ggml_tensor* add_heads(Call& call, const std::string& name, ggml_type type, std::int64_t size,
                       std::int64_t heads, std::int64_t positions, std::int64_t used) {
  const Job& job = call.job();
  const std::int64_t batch = job.size("batch");
  const auto contents = [&job, name, type] {
    Bytes bytes = job.read_input(name, type);
    if (name != "q") zero_the_padding(job, bytes);
    return bytes;
  };
  ggml_tensor* all = nullptr;
  if (job.word("layout") == "bhsd") {
    all = call.input(name, type, {size, positions, heads, batch}, contents);
  } else {
    all = call.input(name, type, {size, heads, positions, batch}, contents);
    all = ggml_permute(call.context(), all, 0, 2, 1, 3);
  }
  return ggml_view_4d(call.context(), all, size, used, heads, batch, all->nb[1], all->nb[2],
                      all->nb[3], 0);
}

}  // namespace

ggml_tensor* add_attention(Call& call) {
  const Job& job = call.job();
  const auto add_cache = [&](const std::string& name, const std::string& size) {
    return add_heads(call, name, job.type("dtype_" + name), job.size(size), job.size("kv_heads"),
                     job.size("capacity"), keys_given(job));
  };
  ggml_tensor* q = add_heads(call, "q", GGML_TYPE_F32, job.size("head_dim"), job.size("heads"),
                             job.size("queries"), job.size("queries"));
  ggml_tensor* k = add_cache("k", "head_dim");
  ggml_tensor* v = add_cache("v", "value_dim");
  ggml_tensor* mask = add_mask(call);
  ggml_tensor* o =
      ggml_flash_attn_ext(call.context(), q, k, v, mask, job.number("scale"),
                          job.has_input("mask") ? job.number("alibi") : 0, job.number("softcap"));
  request_precision(o, job);
  if (job.has_input("sinks")) {
    ggml_flash_attn_ext_add_sinks(o, call.input("sinks", GGML_TYPE_F32, {job.size("heads")}));
  }
  o = stored_as(call, o, "dtype_o");
  // ggml writes bshd. The other order is only a view, which the host reads outside the time.
  return job.word("layout") == "bhsd" ? ggml_permute(call.context(), o, 0, 2, 1, 3) : o;
}

}  // namespace onegpu::app::ggml
