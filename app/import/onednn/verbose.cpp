#include "import/onednn/verbose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <vector>

#include "import/onednn/problem.hpp"
#include "import/words.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace onednn {
namespace {

/// The fields of a line, from the kind of primitive on. The time follows them.
enum LineField : std::size_t {
  primitive,
  implementation,
  direction,
  tensors,
  attributes,
  auxiliary,
  descriptor,
  field_count,
};

/// As "src:f32:a:blocked:aBcd8b::f0" gives it. Before release 3.5, that began with "src_f32".
struct Memory {
  std::string type = "undef";
  std::string tag;      ///< The order of its axes; capitals and digits mark blocks.
  std::string strides;  ///< Only if it is not dense.
};

std::map<std::string, Memory> memories_of(std::string_view field) {
  std::map<std::string, Memory> memories;
  for (const std::string_view text : split(field, ' ')) {
    const std::size_t name_end = text.find_first_of("_:");
    if (name_end == std::string_view::npos) continue;
    auto parts = split(text.substr(name_end + 1), ':');
    parts.resize(5);
    memories.try_emplace(std::string(text.substr(0, name_end)),
                         Memory{std::string(parts[0]), std::string(parts[3]),
                                std::string(parts[4].starts_with('f') ? "" : parts[4])});
  }
  return memories;
}

/// Sets the options of types, layouts and the bias.
void describe_tensors(std::string_view field, std::string_view kind, Options& options,
                      ImportedRow& row) {
  auto memories = memories_of(field);
  const auto set = [&](const std::string& name, std::string value) {
    options.set(name, {std::move(value), row.place()});
  };
  const Memory& source = memories["src"];
  const Memory& weights = memories["wei"];
  const Memory& result = memories["dst"];
  set("dt", fmt::format("{}:{}:{}", source.type, weights.type, result.type));
  set("bia_dt", memories["bia"].type);
  if (kind == "inner_product") return;
  if (kind.ends_with("convolution")) {
    const auto is_channels_last = [](const Memory& image) {
      return image.tag.ends_with('b') && !std::ranges::any_of(image.tag, is_digit);
    };
    const bool channels_last = is_channels_last(source);
    if (channels_last) set("stag", "axb");
    const auto is_ours = [&](const Memory& image) {
      return channels_last ? is_channels_last(image) : std::ranges::is_sorted(image.tag);
    };
    if (!is_ours(source) || !is_ours(result)) {
      row.note(fmt::format("the layout is {}, not oneDNN's {} to {}",
                           channels_last ? "NHWC" : "NCHW", source.tag, result.tag));
    }
    return;
  }
  set("strides", fmt::format("{}:{}:{}", source.strides, weights.strides, result.strides));
  for (const auto& [option, memory] :
       {std::pair("stag", &source), std::pair("wtag", &weights), std::pair("dtag", &result)}) {
    if (!std::ranges::any_of(memory->tag, is_digit)) {
      set(option, memory->tag);
    } else {
      row.note(fmt::format("a matrix is row-major, not in oneDNN's layout {}", memory->tag));
    }
  }
  // The bias of a product ends in the axes along which it varies, as in "f0_mask2".
  if (const std::size_t mask = field.find("_mask"); mask != std::string_view::npos) {
    const std::string_view rest = field.substr(mask + std::string_view("_mask").size());
    set("bia_mask", std::string(rest.substr(0, rest.find(' '))));
  }
}

/// Releases up to 2.2 write "scratchpad_mode:user;post_ops:'sum;eltwise_relu;';".
std::string in_current_form(std::string_view attributes) {
  if (!attributes.ends_with(';')) return std::string(attributes);
  std::string current;
  bool is_quoted = false;
  for (const std::string_view part : split(attributes, '\'')) {
    std::vector<std::string> items;
    for (const std::string_view item : split(part, ';')) {
      if (item.empty() || item.starts_with("scratchpad_mode")) continue;
      items.push_back(fmt::format("{}{}", is_quoted ? "" : " attr-", item));
    }
    current += fmt::to_string(fmt::join(items, is_quoted ? "+" : ""));
    is_quoted = !is_quoted;
  }
  return current;
}

/// "attr-post-ops:eltwise_relu" is benchdnn's --attr-post-ops=eltwise_relu.
void describe_attributes(std::string_view field, const Place& place, Options& options) {
  const std::string attributes = in_current_form(field);
  for (const std::string_view attribute : split(attributes, ' ')) {
    const std::size_t colon = attribute.find(':');
    if (colon == std::string_view::npos) continue;
    const std::string name = canonical_word(attribute.substr(0, colon));
    if (kind_of_option(name) == OptionKind::ignored) continue;
    options.set(name, {std::string(attribute.substr(colon + 1)), place});
  }
}

/// Releases up to 2.0 write "b2m4n6k8".
std::string as_matmul_descriptor(std::string_view text) {
  if (!is_among("m*n*k* b*m*n*k*", text)) return std::string(text);
  const auto size = [&](char key) {
    const std::string_view rest = text.substr(text.find(key) + 1);
    return rest.substr(0, rest.find_first_not_of("0123456789"));
  };
  const std::string batch = text.starts_with('b') ? fmt::format("{}x", size('b')) : "";
  return fmt::format("{0}{1}x{2}:{0}{2}x{3}", batch, size('m'), size('k'), size('n'));
}

void translate_verbose_line(const std::vector<std::string_view>& fields, ImportedRow& row) {
  if (fields.size() < field_count) fail(row.place(), "the line is cut short");
  const std::string_view kind = fields[primitive];
  std::string pass = "fwd_i";
  if (fields[direction] == "backward_data") pass = "bwd_d";
  if (fields[direction] == "backward_weights") pass = "bwd_w";
  Options options;
  options.set("dir", {pass, row.place()});
  describe_tensors(fields[tensors], kind, options, row);
  describe_attributes(fields[attributes], row.place(), options);
  // gemm_api has these among its attributes. A row's first value of a key is the one that counts.
  for (const char* key : {"lda", "ldb", "ldc"}) {
    if (const Word given = options.get(key); !given.text.empty()) row.set(key, given);
    options.set(key, {});
  }
  options.check_supported();
  const Word shape{std::string(fields[descriptor]), row.place()};
  if (kind == "convolution") return translate_conv(shape, options, "conv", row);
  if (kind == "deconvolution") return translate_conv(shape, options, "deconv", row);
  if (kind == "inner_product") return translate_inner_product(shape, options, row);
  translate_matmul({as_matmul_descriptor(shape.text), shape.place}, options, row);
}

void read_call(const LoggedCall& call, Loader& loader) {
  ImportedRow row(call.op, call.text, call.place);
  row.repeat(call.repeats);
  row.add_to(loader, [&] { translate_verbose_line(split(call.text, ','), row); });
}

}  // namespace
}  // namespace onednn

std::optional<LoggedCall> find_onednn_call(std::string_view line, const Place& place) {
  constexpr auto convolutions = std::to_array<std::string_view>({"convolution", "deconvolution"});
  constexpr auto products =
      std::to_array<std::string_view>({"matmul", "inner_product", "gemm_api"});
  constexpr std::size_t longest_line = 8192;
  // onednn_verbose, and before it dnnl_verbose and mkldnn_verbose.
  const std::size_t start = line.find("_verbose,");
  if (start == std::string_view::npos) return std::nullopt;
  std::vector<std::string_view> fields = split(line.substr(start, longest_line), ',');
  const auto exec = std::ranges::find(fields, "exec");
  if (fields.end() - exec <= 2) return std::nullopt;
  fields.erase(fields.begin(), exec + 2);  // With the engine.
  const bool is_convolution = std::ranges::count(convolutions, fields[0]) > 0;
  if (!is_convolution && std::ranges::count(products, fields[0]) == 0) return std::nullopt;
  // Without a time after it, the descriptor may have lost its end.
  fields.resize(std::clamp<std::size_t>(fields.size() - 1, 1, onednn::field_count));
  return LoggedCall{onednn::read_call, is_convolution ? "conv" : "gemm",
                    fmt::to_string(fmt::join(fields, ",")), place};
}

}  // namespace onegpu::app
