#include "import/ggml/tensor_uses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "import/words.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

// By the operation that LLM_TENSOR_INFOS, in llama.cpp's src/llama-arch.cpp, gives each. Those of
// its vision and audio encoders are among them.

constexpr std::string_view products =
    "output cls cls.output dense_2 dense_3 fc mm mm.input_projection mm.model.fc "
    "attn_q attn_k attn_v attn_qkv attn_kv attn_gate attn_o attn_out attn_output attn_output_a "
    "attn_output_b attn_q_a attn_q_b attn_kv_a_mqa attn_kv_b attn_k_b attn_v_b cross_attn_? "
    "attn_compressor_kv attn_compressor_gate indexer_compressor_kv indexer_compressor_gate "
    "indexer.proj indexer.attn_k indexer.attn_q_b "
    "ffn_gate ffn_up ffn_down ffn_gate_shexp ffn_up_shexp ffn_down_shexp ffn_gate_inp "
    "ffn_gate_inp_shexp ffn_latent_up ffn_latent_down "
    "ssm_in ssm_x ssm_dt ssm_out ssm_alpha ssm_beta ssm_ba ssm_f_a ssm_f_b ssm_g_a ssm_g_b "
    "shortconv.in_proj shortconv.out_proj "
    "time_mix_?1 time_mix_?2 time_mix_decay_w1 time_mix_decay_w2 time_mix_key time_mix_value "
    "time_mix_receptance time_mix_gate time_mix_output "
    "channel_mix_key channel_mix_value channel_mix_receptance "
    "altup_proj altup_unembd_proj altup_correct_coef altup_predict_coef altup_router laurel_l "
    "laurel_r inp_gate proj per_layer_model_proj hc_attn_fn hc_ffn_fn output_hc_fn "
    "nextn.pre_projection nextn.post_projection convnext.pw1 convnext.pw2";

constexpr std::string_view experts =
    "ffn_gate_exps ffn_up_exps ffn_gate_up_exps ffn_down_exps ffn_gate_chexps ffn_up_chexps "
    "ffn_down_chexps";

constexpr std::string_view convolutions =
    "ssm_conv1d ssm_conv1d_? shortconv.conv conv1d convnext.dw posnet.conv1 posnet.conv2 "
    "posnet.attn_? posnet.attn_output patch_embd";

/// They are looked up or applied element by element, though they may have two axes.
constexpr std::string_view unmultiplied_tensors =
    "token_embd per_layer_token_embd position_embd token_types attn_rel_b cross_attn_rel_b "
    "attn_compressor_ape indexer_compressor_ape ffn_gate_tid2eid masked_embd_centroids "
    "attn_q_norm attn_k_norm ssm_norm ssm_a ssm_d time_mix_first time_mix_lerp_fused";

/// "enc.blk.12.attn_q.weight" gives "attn_q", and "convnext.3.pw1.weight" gives "convnext.pw1".
std::string role_in_name(std::string_view name) {
  std::vector<std::string_view> parts = split(name.substr(0, name.find(".weight")), '.');
  const auto number = std::ranges::find_if(
      parts, [](std::string_view part) { return !part.empty() && is_digit(part[0]); });
  if (number != parts.end()) parts.erase(number);
  while (parts.size() > 1 && is_among("enc dec v a blk", parts[0])) parts.erase(parts.begin());
  return fmt::to_string(fmt::join(parts, "."));
}

}  // namespace

TensorUse use_of(const GgufTensor& tensor) {
  const std::string role = role_in_name(tensor.name);
  if (tensor.name.ends_with(".weight") && !tensor.sizes.empty()) {
    if (is_among(products, role)) return TensorUse::product;
    if (is_among(convolutions, role)) return TensorUse::convolution;
    if (is_among(experts, role)) return TensorUse::experts;
  }
  const bool is_matrix = std::ranges::count_if(tensor.sizes, [](auto n) { return n > 1; }) > 1;
  return !is_matrix || tensor.name.ends_with(".bias") || is_among(unmultiplied_tensors, role)
             ? TensorUse::no_product
             : TensorUse::unknown;
}

}  // namespace onegpu::app
