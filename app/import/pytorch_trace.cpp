#include "import/pytorch_trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "import/layers/convolution.hpp"
#include "import/layers/product.hpp"
#include "import/types.hpp"
#include "model/text.hpp"
#include "suite/tree.hpp"

namespace onegpu::app {
namespace {

enum class Kind { product, added_product, convolution, convolution_backward, attention };

/// The operators that do the work. aten::linear, aten::matmul and aten::conv2d call one of them.
std::optional<Kind> kind_of(std::string_view name) {
  constexpr auto products =
      std::to_array<std::string_view>({"mm", "bmm", "mv", "dot", "_int_mm", "_scaled_mm"});
  constexpr auto added = std::to_array<std::string_view>(
      {"addmm", "addmm_", "baddbmm", "baddbmm_", "addmv", "addmv_"});
  if (!name.starts_with("aten::")) return std::nullopt;
  name.remove_prefix(name.rfind(':') + 1);
  if (std::ranges::count(products, name) > 0) return Kind::product;
  if (std::ranges::count(added, name) > 0) return Kind::added_product;
  if (name == "convolution" || name == "_convolution") return Kind::convolution;
  if (name == "convolution_backward") return Kind::convolution_backward;
  if (name.starts_with("_scaled_dot_product_") && !name.ends_with("_math")) return Kind::attention;
  return std::nullopt;
}

/// One argument of a call. A tensor has sizes, and a number or a list has a value.
struct Argument {
  std::string type, value;
  StridedTensor tensor;
};

struct OperatorCall {
  std::string name;
  Kind kind = Kind::product;
  std::vector<Argument> arguments;
  Place place;
  std::string mistake;  ///< Why its arguments could not be read.
  std::uint64_t repeats = 0;
};

std::vector<Argument> arguments_of(const Node& args) {
  constexpr std::size_t most_arguments = 64;
  const std::vector<Member> members = args.members();
  std::vector<Argument> arguments;
  const auto read = [&](std::string_view key, auto store) {
    const Member* list = find_member(members, key);
    if (list == nullptr) return;
    const std::vector<Node> items = list->value.items();
    if (items.size() > most_arguments) fail(list->key.place, "the call has too many arguments");
    arguments.resize(std::max(arguments.size(), items.size()));
    for (std::size_t i = 0; i < items.size(); ++i) store(arguments[i], items[i]);
  };
  const auto sizes_of = [](const Node& list) {
    Sizes sizes;
    for (const Node& size : list.items())
      sizes.push_back(parse_at(size.word(), "size", parse_integer));
    return sizes;
  };
  read("input_dims", [&](Argument& a, const Node& node) { a.tensor.sizes = sizes_of(node); });
  if (arguments.empty()) return arguments;
  read("input_strides", [&](Argument& a, const Node& node) { a.tensor.strides = sizes_of(node); });
  read("input_type", [](Argument& a, const Node& node) { a.type = node.word().text; });
  read("concrete_inputs", [](Argument& a, const Node& node) { a.value = node.word().text; });
  return arguments;
}

/// As in "aten::mm(float[5x7], float[7x3])". With the strides, it tells any two problems apart.
std::string text_of(const OperatorCall& call, bool with_strides) {
  std::vector<std::string> parts;
  for (const auto& [type, value, tensor] : call.arguments) {
    parts.push_back(
        tensor.sizes.empty() ? value : fmt::format("{}[{}]", type, fmt::join(tensor.sizes, "x")));
    if (with_strides) parts.back() += fmt::format("/{}", fmt::join(tensor.strides, "x"));
  }
  return fmt::format("{}({})", call.name, fmt::join(parts, ", "));
}

void translate_product(const OperatorCall& call, ImportedRow& row) {
  const bool adds = call.kind == Kind::added_product;
  const std::size_t first = adds ? 1 : 0;
  if (call.arguments.size() < first + 2) throw InputError("the call has too few arguments");
  const Argument& a = call.arguments[first];
  const Argument& b = call.arguments[first + 1];
  const DType type = logged_type(a.type);
  set_gemm_types({type, logged_type(b.type), is_integer(type) ? DType::s32 : type}, row);
  set_product(a.tensor, b.tensor, row);
  if (!adds) return;
  // Older releases record no numbers. Beta and alpha are the last two arguments.
  const auto factor = [&](int from_end) {
    const bool recorded =
        call.arguments.size() >= 5 && !call.arguments.end()[-from_end].value.empty();
    return Word{recorded ? call.arguments.end()[-from_end].value : "1", call.place};
  };
  const std::uint64_t columns = b.tensor.sizes.size() == 1 ? 1 : b.tensor.sizes.back();
  set_addend(call.arguments[0].tensor.sizes, factor(2), columns, row);
  row.set("alpha", factor(1));
}

/// Its channels are the innermost axis, and that makes a difference.
bool is_channels_last(const StridedTensor& image) {
  return image.sizes.size() > 2 && image.strides.size() == image.sizes.size() &&
         image.sizes[1] > 1 && image.strides[1] == 1 &&
         image.strides != dense_strides(image.sizes) &&
         std::any_of(image.sizes.begin() + 2, image.sizes.end(),
                     [](auto size) { return size > 1; });
}

/// The items of an argument such as "[2, 1]".
std::vector<std::string_view> items_of(std::string_view list) {
  if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
  return split(list, ',');
}

void translate_convolution(const OperatorCall& call, ConvDirection direction, ImportedRow& row) {
  enum : std::size_t {
    input,
    weights,
    bias,
    stride,
    padding,
    dilation,
    transposed,
    output_padding,
    groups
  };
  // convolution_backward has the same arguments, after the output's gradient.
  const bool is_forward = direction == ConvDirection::forward;
  const auto given = std::span(call.arguments).subspan(is_forward ? 0 : 1);
  if (given.size() <= groups || given[groups].value.empty()) {
    throw CannotRun("the trace has no strides or padding; a later PyTorch records them");
  }
  const auto numbers = [&](std::size_t argument) {
    Sizes sizes;
    for (const std::string_view item : items_of(given[argument].value)) {
      sizes.push_back(parse_at({std::string(item), call.place}, "an argument", parse_integer));
    }
    return sizes;
  };
  const ConvForm form{.direction = direction,
                      .transposed = given[transposed].value == "True",
                      .channels_last = is_channels_last(given[input].tensor) ||
                                       is_channels_last(given[weights].tensor),
                      .bias = is_forward ? !given[bias].tensor.sizes.empty()
                                         : given.back().value.ends_with("True]")};
  set_convolution({.input = given[input].tensor.sizes,
                   .weights = given[weights].tensor.sizes,
                   .strides = numbers(stride),
                   .dilations = numbers(dilation),
                   .pads_before = numbers(padding),
                   .pads_after = numbers(padding),
                   .output_pads = numbers(output_padding),
                   .groups = numbers(groups).front(),
                   .form = form},
                  row);
  const DType type = logged_type(given[input].type);
  set_conv_types({type, logged_type(given[weights].type), type}, row);
}

/// convolution_backward ends in a mask of the gradients that it makes: of x, w and the bias.
std::vector<ConvDirection> directions_of(const OperatorCall& call) {
  if (call.kind != Kind::convolution_backward) return {ConvDirection::forward};
  const auto mask =
      items_of(call.arguments.empty() ? std::string_view() : call.arguments.back().value);
  // Without one, translating the call says what is wrong with it.
  if (mask.size() != 3) return {ConvDirection::backward_data};
  std::vector<ConvDirection> directions;
  if (trim(mask[0]) == "True") directions.push_back(ConvDirection::backward_data);
  if (trim(mask[1]) == "True") directions.push_back(ConvDirection::backward_weights);
  return directions;
}

void add_call(const OperatorCall& call, Loader& loader) {
  const bool is_convolution =
      call.kind == Kind::convolution || call.kind == Kind::convolution_backward;
  for (const ConvDirection direction : directions_of(call)) {
    ImportedRow row(is_convolution ? "conv" : "gemm", text_of(call, false), call.place);
    row.set_name(call.name);
    row.set_model();
    row.repeat(call.repeats);
    const bool is_case = row.add_to(loader, [&] {
      if (!call.mistake.empty()) throw InputError(call.mistake);
      if (call.arguments.empty())
        throw InputError("the trace has no shapes; profile with record_shapes=True");
      if (call.kind == Kind::attention) throw CannotRun("fused attention is not supported");
      if (is_convolution) return translate_convolution(call, direction, row);
      translate_product(call, row);
    });
    if (!is_case) return;
  }
}

class TraceReader {
 public:
  explicit TraceReader(Loader& loader) : loader_(&loader) {}

  void take(const Node& event) {
    if (!event.is(NodeKind::map)) return;
    const std::vector<Member> members = event.members();
    const auto text = [&](std::string_view key) {
      const Member* member = find_member(members, key);
      return member != nullptr && member->value.is(NodeKind::scalar) ? member->value.word().text
                                                                     : "";
    };
    const auto kind = kind_of(text("name"));
    if (!kind || text("ph") != "X") return;
    const double start = std::strtod(text("ts").c_str(), nullptr);
    const Span span{start, start + std::strtod(text("dur").c_str(), nullptr)};
    if (is_inside_a_call(text("pid") + "/" + text("tid"), span)) return;
    OperatorCall call{.name = text("name"), .kind = *kind, .place = event.place()};
    try {
      if (const Member* args = find_member(members, "args"))
        call.arguments = arguments_of(args->value);
    } catch (const InputError& error) {
      call.mistake = error.what();
    }
    const auto [found, is_new] =
        positions_.emplace(text_of(call, true) + call.mistake, calls_.size());
    if (is_new) calls_.push_back(std::move(call));
    ++calls_[found->second].repeats;
    loader_->check_room(std::max(calls_.size(), latest_calls_.size()), event.place());
  }

  void finish() const {
    for (const OperatorCall& call : calls_) add_call(call, *loader_);
  }

 private:
  struct Span {
    double start = 0, end = 0;
  };

  /// An operator may do its work through another, as aten::mv does through aten::addmv_. A thread's
  /// events come in the order of their starts.
  bool is_inside_a_call(const std::string& thread, const Span& span) {
    Span& latest = latest_calls_[thread];
    const double middle = (span.start + span.end) / 2;  // The ends are rounded.
    if (span.start >= latest.start && middle < latest.end) return true;
    latest = span;
    return false;
  }

  Loader* loader_;
  std::vector<OperatorCall> calls_;
  std::map<std::string, std::size_t> positions_;
  std::map<std::string, Span> latest_calls_;  ///< By thread.
};

}  // namespace

bool is_pytorch_trace(std::string_view start) {
  return start.find("\"traceEvents\"") != std::string_view::npos;
}

void read_pytorch_trace(InputFile& file, Loader& loader) {
  TraceReader reader(loader);
  parse_json(file, {"traceEvents", [&](const Node& event) { reader.take(event); }});
  reader.finish();
}

}  // namespace onegpu::app
