#include "import/ggml/gguf_attention.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <optional>
#include <string_view>

#include "import/ggml/attention.hpp"
#include "import/layers/attention.hpp"
#include "import/words.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::app::ggml {
namespace {

/// One block in so many sees all keys, and the others a window. The files seldom say so.
struct WindowPattern {
  std::string_view architectures;
  std::uint64_t period = 0;
  bool starts_whole = false;  ///< That block is the first of a period, and not the last.
};

constexpr auto window_patterns = std::to_array<WindowPattern>({
    {"gemma2 gpt-oss", 2},
    {"afmoe cohere2 exaone4 exaone-moe llama4 olmo2", 4},
    {"gemma3n", 5},
    {"gemma3 gemma-embedding", 6},
    {"plamo3", 8},
    {"modern-bert", 3, true},
    {"smallthinker", 4, true},
});

/// Llama 4's windows are chunks of the text, which do not slide.
constexpr std::uint64_t llama4_chunk = 8192;
constexpr float usual_alibi = 8;
/// llama.cpp gives a cache room for a multiple of so many tokens.
constexpr std::uint64_t cache_step = 256;

std::uint64_t window_of(const GgufHeader& model) {
  const auto given = model.number("attention.sliding_window");
  return model.architecture == "llama4" && given != 0 ? llama4_chunk : given.value_or(0);
}

/// Absent if the model has a window, and it is not known which blocks use it.
std::optional<bool> has_window(const GgufHeader& model, std::uint64_t block) {
  constexpr std::string_view key = "attention.sliding_window_pattern";
  if (window_of(model) == 0) return false;
  if (model.lists.contains(model.whole_key(key)))
    return model.of_block(key, block).value_or(0) != 0;
  const auto* known = std::ranges::find_if(window_patterns, [&](const WindowPattern& pattern) {
    return is_among(pattern.architectures, model.architecture);
  });
  if (known == window_patterns.end() && !model.number(key)) return std::nullopt;
  const WindowPattern pattern = known == window_patterns.end() ? WindowPattern() : *known;
  const std::uint64_t period = model.number(key).value_or(pattern.period);
  return period == 0 || block % period != (pattern.starts_whole ? 0 : period - 1);
}

/// The cache of such a block holds the window and the new tokens.
void apply_window(const GgufHeader& model, const Step& step, AttentionProblem& layer,
                  ImportedRow& row) {
  const std::uint64_t window = window_of(model);
  if (layer.keys <= window) return;
  if (!layer.causal) {
    add_mask({}, DType::f16, layer, row);
    return row.note("a mask stands for its window, which reaches to both sides");
  }
  const bool is_chunked = model.architecture == "llama4";
  layer.keys =
      step.tokens + (is_chunked ? step.context % window : std::min(step.context, window - 1));
  if (layer.keys > window) layer.window = window;
}

/// With latent attention, all heads share one cached vector. It is the key, and starts with the
/// value.
void set_head_sizes(const GgufHeader& model, bool is_windowed, AttentionProblem& layer) {
  const auto length = [&](std::string_view key) {
    const std::string whole = fmt::format("attention.{}", key);
    const auto own = is_windowed ? model.number(whole + "_swa") : std::nullopt;
    return own ? own : model.number(whole);
  };
  const std::uint64_t usual = model.number("embedding_length").value_or(0) / layer.heads;
  layer.head_dim = length("key_length").value_or(usual);
  layer.value_dim = length("value_length").value_or(usual);
  if (layer.head_dim == 0 || layer.value_dim == 0) {
    throw CannotRun("the file does not give the size of a head");
  }
  if (const std::uint64_t expanded = length("key_length_mla").value_or(0); expanded > 0) {
    layer.kv_heads = 1;
    layer.scale = 1 / std::sqrt(static_cast<float>(expanded));
  }
}

double stored_share(const GgufHeader& model, std::uint64_t block, const AttentionProblem& layer) {
  const std::uint64_t borrowers = model.number("attention.shared_kv_layers").value_or(0);
  const bool borrows = borrowers > 0 && block + borrowers >= model.number("block_count");
  if (borrows || !layer.causal) return 0;
  if (model.number("attention.key_length_mla").value_or(0) == 0) return 1;
  return static_cast<double>(layer.head_dim) /
         static_cast<double>(layer.head_dim + layer.value_dim);
}

/// What the names of a block's tensors show.
struct BlockParts {
  bool attention = false, cross_attention = false, sinks = false, recurrence = false;
};

/// By what their tensors' names start with, such as "enc.", and by their numbers.
std::map<std::pair<std::string, std::uint64_t>, BlockParts> blocks_of(const GgufHeader& model) {
  constexpr std::string_view mark = "blk.";
  std::map<std::pair<std::string, std::uint64_t>, BlockParts> blocks;
  for (const GgufTensor& tensor : model.tensors) {
    const std::string& name = tensor.name;
    const std::size_t start = name.find(mark);
    if (start == std::string::npos) continue;
    BlockParts& block =
        blocks[{name.substr(0, start), std::strtoull(&name[start + mark.size()], nullptr, 10)}];
    block.attention |= is_among("*.attn_o.* *.attn_out.* *.attn_output.* *.attn_output_a.*", name);
    block.cross_attention |= is_among("*.cross_attn_o.*", name);
    block.sinks |= is_among("*.attn_sinks*", name);
    block.recurrence |= is_among("*.ssm_a *.ssm_a.* *.ssm_out.* *.time_mix_output.*", name);
  }
  return blocks;
}

}  // namespace

bool is_encoder(const GgufHeader& model) {
  const auto causal = model.number("attention.causal");
  return causal ? *causal == 0 : is_among("*encoder *bert* *embedding", model.architecture);
}

std::vector<Mixer> mixers_of(const GgufHeader& model) {
  constexpr const char* undescribed = "the file does not say what this attention is applied to";
  std::vector<Mixer> mixers;
  for (const auto& [place, parts] : blocks_of(model)) {
    const auto& [prefix, block] = place;
    if (parts.recurrence) {
      mixers.push_back({prefix + "recurrence", block, false, "a recurrent layer is not supported"});
    }
    if (parts.cross_attention) {
      mixers.push_back({prefix + "cross-attention", block, false, undescribed});
    }
    // Some recurrent blocks name their output as attention does.
    if (parts.attention && model.of_block("attention.head_count_kv", block) != 0) {
      mixers.push_back(
          {prefix + "attention", block, parts.sinks, prefix.empty() ? "" : undescribed});
    }
  }
  return mixers;
}

void translate_mixer(const Mixer& mixer, const GgufHeader& model, const Step& step,
                     ImportedRow& row) {
  if (!mixer.obstacle.empty()) throw CannotRun(mixer.obstacle);
  if (model.of_block("attention.compress_ratios", mixer.block).value_or(0) > 1) {
    throw CannotRun("attention to a compressed cache is not supported");
  }
  AttentionProblem layer{
      .heads = model.of_block("attention.head_count", mixer.block).value_or(0),
      .queries = step.tokens,
      .keys = step.context + step.tokens,
      .kv_heads = model.of_block("attention.head_count_kv", mixer.block).value_or(0),
      .causal = !is_encoder(model),
      .softcap = model.real("attn_logit_softcapping").value_or(0),
      .alibi = model.real("attention.max_alibi_bias")
                   .value_or(is_among("bloom refact jina-bert-v2", model.architecture) ? usual_alibi
                                                                                       : 0),
      .sinks = mixer.has_sinks,
      .layout = AttentionLayout::bshd};
  if (layer.heads == 0) {
    throw CannotRun(fmt::format("the file has no {}", model.whole_key("attention.head_count")));
  }
  const std::optional<bool> is_windowed = has_window(model, mixer.block);
  set_head_sizes(model, is_windowed == true, layer);
  if (const float scale = model.real("attention.scale").value_or(0); scale != 0)
    layer.scale = scale;
  if (layer.alibi != 0) add_mask({}, DType::f16, layer, row);
  if (is_windowed == true) apply_window(model, step, layer, row);
  if (!is_windowed && layer.keys > window_of(model)) {
    row.note("it sees all keys here: the file does not say which blocks use its window");
  }
  if (layer.keys > model.number("attention.indexer.top_k").value_or(layer.keys)) {
    row.note("it sees all keys here, and not only those that its indexer picks");
  }
  if (layer.causal) layer.capacity = round_up(layer.keys, cache_step);
  set_cache_types(DType::f16, DType::f16, layer);
  set_attention(layer, row);
  if (const double share = stored_share(model, mixer.block, layer); share != 1) {
    row.set("stored_share", fmt::to_string(share));
  }
}

}  // namespace onegpu::app::ggml
