#include "import/ggml/gguf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

#include "import/ggml/gguf_header.hpp"
#include "import/layers/product.hpp"
#include "import/types.hpp"

namespace onegpu::app {
namespace {

constexpr std::string_view token_embeddings = "token_embd.weight";
constexpr std::string_view output_weights = "output.weight";

/// A tensor with one of these in its name is looked up, or applied element by element.
constexpr auto no_products = std::to_array<std::string_view>(
    {"embd", "token_types", "attn_rel_b", "norm", "lerp", "time_mix_first", "time_mix_decay."});

bool has(std::string_view name, std::string_view part) {
  return name.find(part) != std::string_view::npos;
}

bool is_convolution(const GgufTensor& tensor) {
  return has(tensor.name, "conv") || has(tensor.name, "patch_embd");
}

bool is_layer(const GgufTensor& tensor) {
  if (tensor.sizes.size() < 2 || !tensor.name.ends_with(".weight")) return false;
  const auto in_name = [&](std::string_view part) { return has(tensor.name, part); };
  return is_convolution(tensor) || std::ranges::none_of(no_products, in_name);
}

/// "blk.12.attn_q.weight" gives "attn_q", which all blocks share.
std::string_view layer_name(std::string_view name) {
  name = name.substr(0, name.rfind('.'));
  const std::size_t number_end = name.find('.', std::string_view("blk.").size());
  if (name.starts_with("blk.") && number_end != std::string_view::npos)
    name.remove_prefix(number_end + 1);
  return name;
}

std::optional<std::uint64_t> number_of(const GgufHeader& model, const std::string& key) {
  const auto found = model.numbers.find(key);
  return found == model.numbers.end() ? std::nullopt : std::optional(found->second);
}

/// A large model is cut into files named as in "model-00001-of-00003.gguf".
void add_other_parts(const InputFile& first, GgufHeader& model, Loader& loader) {
  const std::uint64_t parts = number_of(model, "split.count").value_or(1);
  if (parts <= 1) return;
  const std::string& path = first.source().name;
  const auto ending = [&](std::uint64_t part) {
    return fmt::format("-{:05}-of-{:05}.gguf", part, parts);
  };
  if (number_of(model, "split.no").value_or(0) != 0 || !path.ends_with(ending(1))) {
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
  const bool is_encoder = number_of(model, model.architecture + ".attention.causal") == 0 ||
                          model.architecture.ends_with("encoder") ||
                          has(model.architecture, "bert");
  if (is_encoder || embeddings == model.tensors.end() ||
      std::ranges::count(model.tensors, output_weights, &GgufTensor::name) > 0) {
    return;
  }
  GgufTensor output = *embeddings;
  output.name = output_weights;
  model.tensors.push_back(std::move(output));
}

void translate(const GgufTensor& tensor, const GgufHeader& model, std::uint64_t tokens,
               ImportedRow& row) {
  if (is_convolution(tensor) || tensor.sizes.size() > 3) {
    throw CannotRun("the file does not say what this convolution is applied to");
  }
  Sizes weights(tensor.sizes.rbegin(), tensor.sizes.rend());
  if (weights.size() == 3 && has(tensor.name, "exps")) {
    const std::string key = model.architecture + ".expert_used_count";
    const auto used = number_of(model, key);
    if (!used) throw CannotRun(fmt::format("the file has no {}, to say how many experts run", key));
    row.repeat(*used);
    weights.erase(weights.begin());
  }
  // ggml's activations are f32. A third axis that remains is that of attention heads.
  set_gemm_types({.right = logged_type(tensor.type)}, row);
  Sizes activations = weights;
  activations[activations.size() - 2] = tokens;
  set_product({activations}, transposed({weights}), row);
}

}  // namespace

void read_gguf(InputFile& file, ModelSizes& sizes, Loader& loader) {
  GgufHeader model = read_gguf_header(file);
  add_other_parts(file, model, loader);
  add_tied_output(model);
  std::erase_if(model.tensors, [](const GgufTensor& tensor) { return !is_layer(tensor); });
  for (const std::uint64_t tokens : sizes.use_tokens()) {
    const std::string tag = fmt::format("tokens={}", tokens);
    for (const GgufTensor& tensor : model.tensors) {
      const std::string_view name = layer_name(tensor.name);
      ImportedRow row(
          is_convolution(tensor) ? "conv" : "gemm",
          fmt::format("{} {} {} {}", name, tensor.type, fmt::join(tensor.sizes, "x"), tag),
          {&file.source(), 0});
      row.set_name(name);
      row.set_model(tag);
      row.add_to(loader, [&] { translate(tensor, model, tokens, row); });
    }
  }
}

}  // namespace onegpu::app
