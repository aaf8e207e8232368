// What is known of PyTorch's operators, by name.
#pragma once

#include <cstdint>
#include <string_view>

namespace onegpu::app::pytorch {

enum class Kind : std::uint8_t {
  scope,       ///< It only holds other operators, as a node of autograd's graph does.
  no_product,  ///< It works element by element, reduces, or moves data.
  unknown,
  // The rest are layers.
  product,
  added_product,
  convolution,
  convolution_backward,
  attention,
};

/// aten::linear, aten::matmul and aten::conv2d are unknown, and call a layer.
Kind kind_of(std::string_view name);

constexpr bool is_product(Kind kind) {
  return kind == Kind::product || kind == Kind::added_product;
}
constexpr bool is_convolution(Kind kind) {
  return kind == Kind::convolution || kind == Kind::convolution_backward;
}
constexpr bool is_layer(Kind kind) {
  return is_product(kind) || is_convolution(kind) || kind == Kind::attention;
}

/// Ours, as a case names it.
constexpr std::string_view operation_of_kind(Kind kind) {
  if (kind == Kind::attention) return "attention";
  return is_convolution(kind) ? "conv" : "gemm";
}

}  // namespace onegpu::app::pytorch
