// Attention as FLASH_ATTN_EXT.
#include <cstring>

#include "ggml/call.hpp"
#include "ggml/epilogue.hpp"
#include "ggml/precision.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app::ggml {
namespace {

constexpr ggml_fp16_t minus_infinity = 0xfc00;

/// ggml knows a causal rule or a window only as a mask, which llama.cpp also makes on the host.
Bytes mask_of(const Job& job) {
  const std::int64_t queries = job.size("queries");
  const std::int64_t keys = job.size("keys");
  const std::int64_t window = job.size("window");
  const bool causal = job.flag("causal");
  Bytes mask = job.has_input("mask") ? job.read_input("mask", GGML_TYPE_F16)
                                     : Bytes(queries * keys * sizeof(ggml_fp16_t));
  for (std::int64_t query = 0; causal && query < queries; ++query) {
    const std::int64_t position = query + keys - queries;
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
  return call.input("mask", GGML_TYPE_F16, {job.size("keys"), job.size("queries")},
                    [&job] { return mask_of(job); });
}

/// The first `used` positions, as (element, position, head, batch).
ggml_tensor* add_heads(Call& call, const std::string& name, ggml_type type, std::int64_t size,
                       std::int64_t heads, std::int64_t positions, std::int64_t used) {
  const std::int64_t batch = call.job().size("batch");
  ggml_tensor* all = nullptr;
  if (call.job().word("layout") == "bhsd") {
    all = call.input(name, type, {size, positions, heads, batch});
  } else {
    all = call.input(name, type, {size, heads, positions, batch});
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
                     job.size("capacity"), job.size("keys"));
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
