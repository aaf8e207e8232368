#include "ggml/epilogue.hpp"

#include <map>

#include "model/text.hpp"

namespace onegpu::app::ggml {

ggml_tensor* scaled(const Call& call, ggml_tensor* values, float factor) {
  return factor == 1 ? values : ggml_scale(call.context(), values, factor);
}

ggml_tensor* activated(const Call& call, ggml_tensor* values) {
  static const std::map<std::string, ggml_unary_op, std::less<>> without_constants{
      {"relu", GGML_UNARY_OP_RELU},
      {"sigmoid", GGML_UNARY_OP_SIGMOID},
      {"tanh", GGML_UNARY_OP_TANH},
      {"silu", GGML_UNARY_OP_SILU},
      {"hard-swish", GGML_UNARY_OP_HARDSWISH},
      {"gelu-erf", GGML_UNARY_OP_GELU_ERF},
      {"gelu-tanh", GGML_UNARY_OP_GELU}};
  ggml_context* context = call.context();
  const std::string activation = call.job().word("activation");
  const auto words = split(activation, ':');
  const std::string kind(words.front());
  const auto constant = [&](std::size_t i) { return std::stof(std::string(words.at(i))); };
  if (kind == "none") return values;
  if (kind == "leaky-relu") return ggml_leaky_relu(context, values, constant(1), false);
  if (kind == "clip") return ggml_clamp(context, values, constant(1), constant(2));
  if (kind == "hard-sigmoid") {
    return ggml_clamp(context, ggml_scale_bias(context, values, constant(1), constant(2)), 0, 1);
  }
  return ggml_unary(context, values, without_constants.at(kind));
}

ggml_tensor* stored_as(const Call& call, ggml_tensor* values, const std::string& type_field) {
  const ggml_type type = call.job().type(type_field);
  return type == values->type ? values : ggml_cast(call.context(), values, type);
}

}  // namespace onegpu::app::ggml
