#include "import/onnx/onnx.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "import/layers/attention.hpp"
#include "import/layers/convolution.hpp"
#include "import/layers/product.hpp"
#include "import/onnx/inference.hpp"
#include "import/types.hpp"
#include "model/text.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

/// An object in the answer of list_layers.py.
class Record {
 public:
  explicit Record(const Node& node) : members_(node.members()) {}

  [[nodiscard]] bool has(std::string_view key) const {
    return find_member(members_, key) != nullptr;
  }

  [[nodiscard]] std::string text(std::string_view key, std::string_view usual = "") const {
    return has(key) ? find_member(members_, key)->value.word().text : std::string(usual);
  }

  /// 0 if it is absent.
  [[nodiscard]] std::uint64_t size(std::string_view key) const {
    return parse_at({text(key, "0")}, key, parse_integer);
  }

  [[nodiscard]] std::vector<Node> items(std::string_view key) const {
    return has(key) ? find_member(members_, key)->value.items() : std::vector<Node>{};
  }

  [[nodiscard]] Sizes sizes(std::string_view key) const {
    Sizes sizes;
    for (const Node& item : items(key))
      sizes.push_back(parse_at({item.word().text}, key, parse_integer));
    return sizes;
  }

 private:
  std::vector<Member> members_;
};

struct Input {
  Sizes sizes;
  DType type = DType::f32;
};

std::vector<Input> inputs_of(const Record& node) {
  std::vector<Input> inputs;
  for (const Node& item : node.items("inputs")) {
    const Record input(item);
    inputs.push_back({input.sizes("sizes"), logged_type(input.text("type"))});
  }
  if (inputs.size() < 2) throw InputError("it has fewer than two inputs");
  return inputs;
}

/// A ConvTranspose may give the size of its output, from which ONNX derives the pads.
void fit_to_output(const Sizes& output, std::string_view auto_pad, ConvLayer& layer) {
  const std::size_t axes = output.size();
  if (layer.input.size() != axes + 2 || layer.weights.size() != axes + 2) {
    throw InputError("output_shape must have a size for each axis of the image");
  }
  layer.strides.resize(axes, 1);
  layer.dilations.resize(axes, 1);
  layer.output_pads.resize(axes, 0);
  layer.pads_before = layer.pads_after = Sizes(axes, 0);
  layer.auto_pad = {};
  for (std::size_t i = 0; i < axes; ++i) {
    const std::uint64_t whole = checked_product(layer.input[i + 2] - 1, layer.strides[i]) +
                                checked_product(layer.weights[i + 2] - 1, layer.dilations[i]) + 1 +
                                layer.output_pads[i];
    if (output[i] > whole) layer.output_pads[i] += output[i] - whole;
    const std::uint64_t cut = whole - std::min(whole, output[i]);
    layer.pads_before[i] = auto_pad == "SAME_UPPER" ? cut / 2 : cut - cut / 2;
    layer.pads_after[i] = cut - layer.pads_before[i];
  }
}

void translate_convolution_node(const Record& node, ImportedRow& row) {
  const std::vector<Input> inputs = inputs_of(node);
  const Sizes pads = node.sizes("pads");  // All that come before the image, then all after it.
  const auto middle = pads.begin() + std::ssize(pads) / 2;
  const std::string auto_pad = node.text("auto_pad", "NOTSET");
  ConvLayer layer{
      .input = inputs[0].sizes,
      .weights = inputs[1].sizes,
      .strides = node.sizes("strides"),
      .dilations = node.sizes("dilations"),
      .pads_before = {pads.begin(), middle},
      .pads_after = {middle, pads.end()},
      .output_pads = node.sizes("output_padding"),
      .auto_pad = auto_pad == "NOTSET" ? std::string_view() : auto_pad,
      .groups = parse_at({node.text("group", "1")}, "group", parse_integer),
      .form = {.transposed = node.text("op") == "ConvTranspose", .bias = inputs.size() > 2}};
  if (node.has("output_shape")) fit_to_output(node.sizes("output_shape"), auto_pad, layer);
  layer.form.bias |= node.has("bias");
  set_convolution(layer, row);
  if (node.has("residual")) row.set("residual", "true");
  set_conv_types({inputs[0].type, inputs[1].type, inputs[0].type}, row);
}

/// A MatMul is a Gemm with no attributes, and with batch axes.
void translate_product_node(const Record& node, ImportedRow& row) {
  const std::vector<Input> inputs = inputs_of(node);
  const auto operand = [&](std::size_t index, std::string_view transposes) {
    const StridedTensor stored{inputs[index].sizes};
    return node.text(transposes, "0") == "0" ? stored : transposed(stored);
  };
  const StridedTensor b = operand(1, "transb");
  const bool has_integers = node.text("op") == "MatMulInteger";
  set_gemm_types({inputs[0].type, inputs[1].type, has_integers ? DType::s32 : inputs[0].type}, row);
  set_product(operand(0, "transa"), b, row);
  if (has_integers && inputs.size() > 2) return row.note("its zero points are not applied");
  if (node.has("alpha")) row.set("alpha", node.text("alpha"));
  if (inputs.size() > 2) {
    set_addend(inputs[2].sizes, {node.text("beta", "1"), row.place()}, b.sizes.back(), row);
  } else if (node.has("bias")) {
    row.set("bias", "true");
  }
}

/// onnx_attention.py has brought the operators' forms down to our fields.
void translate_attention_node(const Record& node, ImportedRow& row) {
  const auto real = [&](std::string_view key) {
    return parse_at({node.text(key, "0")}, key, parse_real);
  };
  const DType type = logged_type(node.text("type"));
  AttentionProblem layer{
      .heads = node.size("heads"),
      .queries = node.size("queries"),
      .keys = node.size("keys"),
      .head_dim = node.size("head_dim"),
      .batch = node.size("batch"),
      .kv_heads = node.size("kv_heads"),
      .value_dim = node.size("value_dim"),
      .softcap = real("softcap"),
      .sinks = node.has("sinks"),
      .layout = node.text("layout") == "bshd" ? AttentionLayout::bshd : AttentionLayout::bhsd,
      .dtype = type,
      .dtype_v = logged_type(node.text("value_type")),
      .dtype_o = type};
  if (real("scale") != 0) layer.scale = real("scale");
  if (node.has("mask")) add_mask(node.sizes("mask"), type, layer, row);
  if (node.has("position")) make_causal_from(node.size("position"), layer, row);
  if (layer.causal && node.size("window") < layer.keys) layer.window = node.size("window");
  set_attention(layer, row);
}

std::string_view operation_of_node(std::string_view op) {
  if (op.ends_with("Attention")) return "attention";
  return op.find("Conv") == std::string_view::npos ? "gemm" : "conv";
}

void add_node(const Record& node, const Place& place, Loader& loader) {
  const std::string op = node.text("op");
  const std::string_view operation = operation_of_node(op);
  ImportedRow row(operation, op + " " + node.text("name"), place);
  row.set_name(node.text("name"));
  row.set_model();
  row.add_to(loader, [&] {
    if (node.has("obstacle")) throw CannotRun(node.text("obstacle"));
    if (operation == "attention") return translate_attention_node(node, row);
    (operation == "conv" ? translate_convolution_node : translate_product_node)(node, row);
    if (node.has("activation")) row.set("activation", node.text("activation"));
  });
}

[[noreturn]] void refuse_open_sizes(const std::vector<Node>& names, const Place& place) {
  std::vector<std::string> flags;
  for (const Node& name : names) flags.push_back("--dim " + shell_word(name.word().text + "=N"));
  fail(place,
       fmt::format("the model has symbolic sizes; give them with {}", fmt::join(flags, " ")));
}

}  // namespace

bool starts_as_onnx(std::string_view start) {
  // Protocol buffers: field 1, a small version number, and then one of the model's other fields.
  constexpr std::string_view next_fields = "\x12\x1A\x22\x28\x32\x3A";
  return start.size() > 2 && start[0] == '\x08' && start[1] > 0 && start[1] < ' ' &&
         next_fields.find(start[2]) != std::string_view::npos;
}

void read_onnx(InputFile& file, ModelSizes& sizes, Loader& loader) {
  const Place place{&file.source(), 0};
  if (!file.size()) fail(place, "an ONNX model must be given as a file, not through a pipe");
  const Source answer{file.source().name, infer_onnx_layers(file.source().name, sizes)};
  const Tree tree = parse_json(answer);
  const Record model(tree.documents().at(0));
  if (model.has("error")) fail(place, model.text("error"));
  for (const Node& name : model.items("symbols")) sizes.use_dim(name.word().text);
  if (const auto open = model.items("needed"); !open.empty()) refuse_open_sizes(open, place);
  for (const Node& node : model.items("layers")) add_node(Record(node), place, loader);
}

}  // namespace onegpu::app
