#include "import/pytorch/attention.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "import/layers/attention.hpp"
#include "import/words.hpp"

namespace onegpu::app::pytorch {
namespace {

/// Where an operator has its arguments, after Q, K and V.
struct Signature {
  std::string_view names;
  std::optional<std::size_t> mask;
  std::size_t dropout = 0, causal = 0, scale = 0;
  bool aligns_ends = false;  ///< Its causal rule is ours. The others' starts at the first key.
};

constexpr auto signatures = std::to_array<Signature>({
    {"aten::scaled_dot_product_attention", 3, 4, 5, 6},
    {"*_attention_math *_attention_math_for_mps *_attention_overrideable", 3, 4, 5, 7},
    {"*_flash_attention_for_cpu", 5, 3, 4, 6},
    {"*_flash_attention", {}, 3, 4, 6, true},
    {"*_efficient_attention", 3, 5, 6, 7},
    {"*_cudnn_attention", 3, 5, 6, 8},
});

/// Counted from the last axis. One that the tensor lacks has the size 1.
std::uint64_t size_of_axis(const StridedTensor& tensor, std::size_t from_end) {
  return from_end > tensor.sizes.size() ? 1 : tensor.sizes[tensor.sizes.size() - from_end];
}

/// It is (batch, position, head, element) with the middle two swapped, as most models make it.
bool has_heads_inside(const StridedTensor& tensor) {
  const std::size_t rank = tensor.strides.size();
  return rank > 2 && rank == tensor.sizes.size() && size_of_axis(tensor, 2) > 1 &&
         size_of_axis(tensor, 3) > 1 && tensor.strides[rank - 3] < tensor.strides[rank - 2];
}

AttentionProblem sizes_of(const StridedTensor& q, const StridedTensor& k, const StridedTensor& v) {
  if (std::min({q.sizes.size(), k.sizes.size(), v.sizes.size()}) < 2) {
    throw InputError("Q, K and V must each have two axes or more");
  }
  AttentionProblem layer{
      .heads = size_of_axis(q, 3),
      .queries = size_of_axis(q, 2),
      .keys = size_of_axis(k, 2),
      .head_dim = size_of_axis(q, 1),
      .kv_heads = size_of_axis(k, 3),
      .value_dim = size_of_axis(v, 1),
      .layout = has_heads_inside(k) ? AttentionLayout::bshd : AttentionLayout::bhsd};
  for (std::size_t axis = 4; axis <= q.sizes.size(); ++axis) {
    layer.batch = checked_product(layer.batch, size_of_axis(q, axis));
  }
  return layer;
}

}  // namespace

void translate_attention(const OperatorCall& call, ImportedRow& row) {
  const auto* signature = std::ranges::find_if(
      signatures, [&](const Signature& known) { return is_among(known.names, call.name); });
  if (signature == signatures.end()) {
    throw CannotRun(fmt::format("the operator {} is not supported", call.name));
  }
  const std::span given(call.arguments);
  if (given.size() <= signature->causal || given[signature->causal].value.empty()) {
    throw CannotRun("the trace does not say whether it is causal; a later PyTorch records that");
  }
  const auto real_at = [&](std::size_t index) -> std::optional<float> {
    if (index >= given.size() || given[index].value.empty()) return std::nullopt;
    return parse_at({given[index].value, call.place}, "an argument", parse_real);
  };
  AttentionProblem layer = sizes_of(given[0].tensor, given[1].tensor, given[2].tensor);
  layer.dtype = layer.dtype_o = type_of(given[0]);
  layer.dtype_k = type_of(given[1]);
  layer.dtype_v = type_of(given[2]);
  layer.scale = real_at(signature->scale);
  if (const auto at = signature->mask;
      at && *at < given.size() && !given[*at].tensor.sizes.empty()) {
    // PyTorch turns a mask of switches into numbers of Q's type.
    const Argument& mask = given[*at];
    add_mask(mask.tensor.sizes, mask.type == "bool" ? layer.dtype : type_of(mask), layer, row);
  }
  if (given[signature->causal].value == "True") {
    if (signature->aligns_ends) {
      layer.causal = true;
    } else {
      make_causal_from(0, layer, row);
    }
  }
  if (real_at(signature->dropout) > 0) row.note("its dropout is left out");
  set_attention(layer, row);
}

}  // namespace onegpu::app::pytorch
