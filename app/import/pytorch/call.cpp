#include "import/pytorch/call.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "import/layers/convolution.hpp"
#include "import/pytorch/attention.hpp"
#include "import/types.hpp"
#include "model/text.hpp"

namespace onegpu::app::pytorch {
namespace {

/// The arguments are ([addend,] a, b, [out_dtype,] [beta, alpha,] [use_gelu,] [out]).
void translate_product_call(const OperatorCall& call, ImportedRow& row) {
  constexpr std::string_view f32_number = "6";
  const bool adds = call.kind == Kind::added_product;
  const bool activates = call.name == "aten::_addmm_activation";
  const std::size_t first = adds ? 1 : 0;
  if (call.arguments.size() < first + 2) throw InputError("the call has too few arguments");
  const Argument& a = call.arguments[first];
  const Argument& b = call.arguments[first + 1];
  std::vector<std::string> numbers;  // Older releases record none.
  for (const Argument& argument : std::span(call.arguments).subspan(first + 2)) {
    if (!argument.value.empty()) numbers.push_back(argument.value);
  }
  const DType type = type_of(a);
  RowTypes types{type, type_of(b), is_integer(type) ? DType::s32 : type};
  if (!activates && numbers.size() == (adds ? 3 : 1)) {
    if (numbers.front() == f32_number) types.output = DType::f32;
    numbers.erase(numbers.begin());
  }
  set_gemm_types(types, row);
  set_product(a.tensor, b.tensor, row);
  if (!adds) return;
  numbers.resize(3, "1");
  const std::uint64_t columns = b.tensor.sizes.size() == 1 ? 1 : b.tensor.sizes.back();
  set_addend(call.arguments[0].tensor.sizes, {numbers[0], call.place}, columns, row);
  row.set("alpha", Word{numbers[1], call.place});
  if (activates) row.set("activation", numbers[2] == "True" ? "gelu-tanh" : "relu");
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

void translate_convolution_call(const OperatorCall& call, ConvDirection direction,
                                ImportedRow& row) {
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
  const DType type = type_of(given[input]);
  set_conv_types({type, type_of(given[weights]), type}, row);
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

}  // namespace

DType type_of(const Argument& tensor) {
  if (tensor.type.empty()) throw CannotRun("the trace records no types; a later PyTorch does");
  return logged_type(tensor.type);
}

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

std::string text_of(const OperatorCall& call, bool with_strides) {
  std::vector<std::string> parts;
  for (const auto& [type, value, tensor] : call.arguments) {
    parts.push_back(
        tensor.sizes.empty() ? value : fmt::format("{}[{}]", type, fmt::join(tensor.sizes, "x")));
    if (with_strides) parts.back() += fmt::format("/{}", fmt::join(tensor.strides, "x"));
  }
  return fmt::format("{}({})", call.name, fmt::join(parts, ", "));
}

void add_call(const OperatorCall& call, std::uint64_t repeats, RecordedTime time, Loader& loader) {
  const std::vector<ConvDirection> directions = directions_of(call);
  for (const ConvDirection direction : directions) {
    ImportedRow row(operation_of_kind(call.kind), text_of(call, false), call.place);
    row.set_name(call.name);
    row.set_model();
    row.repeat(repeats);
    const bool is_case = row.add_to(loader, [&] {
      if (!call.mistake.empty()) throw InputError(call.mistake);
      if (call.arguments.empty()) throw InputError(no_shapes);
      if (is_convolution(call.kind)) {
        translate_convolution_call(call, direction, row);
      } else if (call.kind == Kind::attention) {
        translate_attention(call, row);
      } else {
        translate_product_call(call, row);
      }
      // The trace has one time for both gradients.
      row.set_recorded(time.us / static_cast<double>(directions.size()), repeats, time.whole_us);
    });
    if (!is_case) return;
  }
}

}  // namespace onegpu::app::pytorch
