#include "import/ggml/gguf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "import/ggml/gguf_attention.hpp"
#include "import/ggml/gguf_header.hpp"
#include "import/ggml/products.hpp"
#include "import/ggml/tensor_uses.hpp"
#include "import/layers/product.hpp"
#include "import/words.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view token_embeddings = "token_embd.weight";
constexpr std::string_view output_weights = "output.weight";

/// "blk.12.attn_q.weight" gives "attn_q", which all blocks share.
std::string_view layer_name(std::string_view name) {
  name = name.substr(0, name.rfind('.'));
  const std::size_t number_end = name.find('.', std::string_view("blk.").size());
  if (name.starts_with("blk.") && number_end != std::string_view::npos)
    name.remove_prefix(number_end + 1);
  return name;
}

/// The kind of layer, by which a total is divided.
std::string_view role_of(std::string_view layer, TensorUse use) {
  if (use == TensorUse::experts) return "experts";
  if (layer == "output") return "output";
  if (is_among("*ffn_gate_inp*", layer)) return "router";
  if (is_among("*ffn_* channel_mix_*", layer)) return "feed-forward";
  return is_among("*attn_*", layer) ? "attention's projections" : "other products";
}

/// A large model is cut into files named as in "model-00001-of-00003.gguf".
void add_other_parts(const InputFile& first, GgufHeader& model, Loader& loader) {
  const std::uint64_t parts = model.numbers["split.count"];
  if (parts <= 1) return;
  const std::string& path = first.source().name;
  const auto ending = [&](std::uint64_t part) {
    return fmt::format("-{:05}-of-{:05}.gguf", part, parts);
  };
  if (model.numbers["split.no"] != 0 || !path.ends_with(ending(1))) {
    throw InputError(
        fmt::format("{}: is one of a model's {} files; give only the first, whose name ends in {}",
                    path, parts, ending(1)));
  }
  const std::string stem = path.substr(0, path.size() - ending(1).size());
  for (std::uint64_t part = 2; part <= parts; ++part) {
    InputFile file(stem + ending(part));
    std::ranges::move(read_gguf_header(file).tensors, std::back_inserter(model.tensors));
    loader.check_room(model.tensors.size(), {&file.source(), 0});
  }
}

/// A model that predicts tokens and has no output weights multiplies by its embeddings.
void add_tied_output(GgufHeader& model) {
  const auto embeddings = std::ranges::find(model.tensors, token_embeddings, &GgufTensor::name);
  if (ggml::is_encoder(model) || model.number("pooling_type") ||
      embeddings == model.tensors.end() ||
      std::ranges::count(model.tensors, output_weights, &GgufTensor::name) > 0) {
    return;
  }
  GgufTensor output = *embeddings;
  output.name = output_weights;
  model.tensors.push_back(std::move(output));
}

/// The last blocks may serve to guess further tokens, and are no part of a step of the model.
bool remove_nextn_blocks(GgufHeader& model) {
  const auto blocks = model.number("block_count");
  const auto nextn = model.number("nextn_predict_layers").value_or(0);
  if (!blocks || nextn == 0 || nextn >= *blocks) return false;
  constexpr std::string_view prefix = "blk.";
  return 0 < std::erase_if(model.tensors, [&](const GgufTensor& tensor) {
           return tensor.name.starts_with(prefix) &&
                  std::strtoull(&tensor.name[prefix.size()], nullptr, 10) >= *blocks - nextn;
         });
}

void translate_tensor(const GgufTensor& tensor, TensorUse use, const GgufHeader& model,
                      std::uint64_t tokens, ImportedRow& row) {
  if (use == TensorUse::convolution) {
    throw CannotRun("the file does not say what this convolution is applied to");
  }
  if (use == TensorUse::unknown)
    throw CannotRun("what the model does with this tensor is not known");
  Sizes weights(tensor.sizes.rbegin(), tensor.sizes.rend());
  if (weights.size() == 1) weights.insert(weights.begin(), 1);
  if (use == TensorUse::experts && weights.size() == 3) {
    constexpr std::string_view key = "expert_used_count";
    const auto used = model.number(key);
    if (!used) {
      throw CannotRun(
          fmt::format("the file has no {}, to say how many experts run", model.whole_key(key)));
    }
    set_experts(weights.front(), std::min(*used, weights.front()),
                is_among("*ffn_down_*", tensor.name), row);
    weights.erase(weights.begin());
  }
  // Only the last token of a prompt predicts the next.
  const std::uint64_t rows = tensor.name == output_weights ? 1 : tokens;
  // ggml's activations are f32. A third axis that remains is a batch, as of attention heads.
  set_gemm_types(ggml::product_types(DType::f32, logged_type(tensor.type), rows), row);
  Sizes activations = weights;
  activations[activations.size() - 2] = rows;
  set_product({activations}, transposed({weights}), row);
}

}  // namespace

void read_gguf(InputFile& file, ModelSizes& sizes, Loader& loader) {
  GgufHeader model = read_gguf_header(file);
  add_other_parts(file, model, loader);
  add_tied_output(model);
  const bool has_nextn = remove_nextn_blocks(model);
  std::vector<TensorUse> uses;
  std::ranges::transform(model.tensors, std::back_inserter(uses), use_of);
  const std::vector<ggml::Mixer> mixers = ggml::mixers_of(model);
  for (const Step& step : sizes.use_steps(!ggml::is_encoder(model))) {
    const std::vector<std::string> tags{fmt::format("tokens={}", step.tokens),
                                        fmt::format("context={}", step.context)};
    const auto row_of = [&](std::string_view op, std::string_view name, std::string_view text) {
      ImportedRow row(op, fmt::format("{} {}", name, text), {&file.source(), 0});
      row.set_name(name);
      row.set_model(tags);
      return row;
    };
    for (std::size_t i = 0; i < uses.size(); ++i) {
      if (uses[i] == TensorUse::no_product) continue;
      const GgufTensor& tensor = model.tensors[i];
      const std::string_view name = layer_name(tensor.name);
      ImportedRow row = row_of(uses[i] == TensorUse::convolution ? "conv" : "gemm", name,
                               fmt::format("{} {}", tensor.type, fmt::join(tensor.sizes, "x")));
      row.set("role", role_of(name, uses[i]));
      row.add_to(loader, [&] { translate_tensor(tensor, uses[i], model, step.tokens, row); });
    }
    for (const ggml::Mixer& mixer : mixers) {
      ImportedRow row = row_of("attention", mixer.name, "of " + model.architecture);
      row.add_to(loader, [&] { translate_mixer(mixer, model, step, row); });
    }
    if (has_nextn) {
      row_of("gemm", "nextn", "blocks")
          .refuse(loader, "the NextN blocks are left out, as in a step of llama.cpp");
    }
  }
}

}  // namespace onegpu::app
