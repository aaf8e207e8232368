#include "import/ggml/test_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "import/layers/convolution.hpp"
#include "import/layers/product.hpp"
#include "import/types.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

/// ggml gives every tensor four sizes, the innermost first.
constexpr std::size_t rank = 4;
const Sizes no_permutation{0, 1, 2, 3};

constexpr auto convolutions = std::to_array<std::string_view>(
    {"CONV_2D", "CONV_2D_DW", "CONV_3D", "CONV_TRANSPOSE_1D", "CONV_TRANSPOSE_2D"});

/// What stands between the brackets: "m=5,bs=[1,1]".
class Parameters {
 public:
  Parameters(std::string_view text, const Place& place) : place_(place) {
    while (!text.empty()) {
      const std::size_t equals = text.find('=');
      if (equals == std::string_view::npos)
        fail(place, "expected NAME=VALUE, but found " + in_quotes(text));
      const bool is_list = text.substr(equals + 1).starts_with('[');
      const std::size_t end =
          std::min(text.find(',', is_list ? text.find(']') : equals), text.size());
      values_.emplace(trim(text.substr(0, equals)), text.substr(equals + 1, end - equals - 1));
      text.remove_prefix(std::min(end + 1, text.size()));
    }
  }

  [[nodiscard]] bool has(std::string_view key) const { return values_.contains(key); }

  [[nodiscard]] std::string_view text(std::string_view key) const {
    const auto found = values_.find(key);
    if (found == values_.end()) fail(place_, fmt::format("it has no {}", key));
    return trim(found->second);
  }

  [[nodiscard]] std::uint64_t size(std::string_view key) const { return parse(text(key), key); }
  [[nodiscard]] std::uint64_t size_or(std::string_view key, std::uint64_t usual) const {
    return has(key) ? size(key) : usual;
  }

  [[nodiscard]] Sizes list(std::string_view key, std::size_t length) const {
    const std::string_view list = text(key);
    Sizes sizes;
    if (list.starts_with('[') && list.ends_with(']')) {
      for (const auto item : split(list.substr(1, list.size() - 2), ','))
        sizes.push_back(parse(item, key));
    }
    if (sizes.size() != length) fail(place_, fmt::format("{} must list {} numbers", key, length));
    return sizes;
  }

 private:
  [[nodiscard]] std::uint64_t parse(std::string_view number, std::string_view key) const {
    return static_cast<std::uint64_t>(foreign_size({std::string(number), place_}, key));
  }

  Place place_;
  std::map<std::string_view, std::string_view> values_;
};

/// The strides of a tensor of these sizes, innermost first, as the test stores it.
Sizes strides_of(Sizes sizes, const Parameters& test) {
  const Sizes order = test.has("per") ? test.list("per", rank) : no_permutation;
  if (!std::ranges::is_permutation(order, no_permutation))
    throw InputError("per is no permutation");
  // The operands are views of longer rows: k_v long, or in older releases twice k.
  if (order == no_permutation) {
    sizes[0] = std::max(sizes[0] * (test.size_or("v", 0) != 0 ? 2 : 1), test.size_or("k_v", 0));
  }
  Sizes strides(rank);
  std::uint64_t stride = 1;
  for (const std::uint64_t axis : order) {
    strides[axis] = stride;
    stride = checked_product(stride, sizes[axis]);
  }
  return strides;
}

/// ggml's a is the weights, m x k, and its b the activations, n x k. Each matrix of a serves
/// nr matrices of b, along both batch axes.
void translate_product(const Parameters& test, ImportedRow& row) {
  const std::uint64_t m = test.size("m");
  const std::uint64_t n = test.size("n");
  const std::uint64_t k = test.size("k");
  const Sizes batch = test.has("bs") ? test.list("bs", 2) : Sizes{1, 1};
  const Sizes shared = test.has("nr") ? test.list("nr", 2) : Sizes{1, 1};
  set_gemm_types({logged_type(test.text("type_b")), logged_type(test.text("type_a"))}, row);
  const Sizes a = strides_of({k, m, batch[0], batch[1]}, test);
  const Sizes b = strides_of({k, n, batch[0] * shared[0], batch[1] * shared[1]}, test);
  const StridedTensor activations{
      {batch[1], shared[1], batch[0], shared[0], n, k},
      {checked_product(b[3], shared[1]), b[3], checked_product(b[2], shared[0]), b[2], b[1], b[0]}};
  const StridedTensor weights{{batch[1], 1, batch[0], 1, m, k}, {a[3], 0, a[2], 0, a[1], a[0]}};
  set_product(activations, transposed(weights), row);
  row.repeat(test.size_or("o", 1));
  if (test.size_or("m_v", 0) != 0 || test.size_or("pad", 0) != 0)
    row.note("m_v and pad are not applied");
  if (!test.has("n_used")) return;
  row.repeat(test.size("n_used"));
  row.note("each expert that a token uses counts as one product for all tokens");
}

/// As frameworks list them, the outermost first.
Sizes shape_of(const Parameters& test, std::string_view key) {
  Sizes sizes = test.list(key, rank);
  std::ranges::reverse(sizes);
  return sizes;
}

/// For the stem "s" and two axes, s1 and s0: ggml numbers the axes from the innermost.
Sizes along_axes(const Parameters& test, std::string_view stem, int axes) {
  Sizes values;
  while (axes-- > 0) values.push_back(test.size(fmt::format("{}{}", stem, axes)));
  return values;
}

ConvLayer convolution_of(std::string_view name, const Parameters& test) {
  ConvLayer layer;
  const auto set_steps = [&](const char* stride, const char* pad, const char* dilation, int axes) {
    layer.strides = along_axes(test, stride, axes);
    layer.pads_before = along_axes(test, pad, axes);
    layer.dilations = along_axes(test, dilation, axes);
  };
  if (name == "CONV_3D") {
    for (const char* key : {"N", "IC", "ID", "IH", "IW"}) layer.input.push_back(test.size(key));
    for (const char* key : {"OC", "IC", "KD", "KH", "KW"}) layer.weights.push_back(test.size(key));
    set_steps("s", "p", "d", 3);
  } else {
    layer.input = shape_of(test, "ne_input");
    layer.weights = shape_of(test, "ne_kernel");
  }
  if (name == "CONV_2D") {
    set_steps("stride", "padding", "dilation", 2);
  } else if (name == "CONV_2D_DW") {
    layer.strides = {test.size("stride")};
    layer.pads_before = {test.size("padding")};
    layer.dilations = {test.size("dilation")};
    layer.groups = layer.input[1];
  } else if (name == "CONV_TRANSPOSE_1D") {
    for (Sizes* shape : {&layer.input, &layer.weights}) shape->erase(shape->begin());
    set_steps("s", "p", "d", 1);
  } else if (name == "CONV_TRANSPOSE_2D") {
    layer.strides = {test.size("stride")};
  }
  layer.pads_after = layer.pads_before;
  layer.form = {.transposed = name.starts_with("CONV_TRANSPOSE"),
                .channels_last = test.size_or("cwhn", 0) != 0};
  return layer;
}

/// Images are f32. Older releases do not name the weights' type.
DType weights_type_of(std::string_view name, const Parameters& test) {
  for (const char* key : {"type_kernel", "kernel_type"}) {
    if (test.has(key)) return logged_type(test.text(key));
  }
  return name == "CONV_TRANSPOSE_2D" ? DType::f16 : DType::f32;
}

void read_test(const LoggedCall& call, Loader& loader) {
  const std::string_view text = call.text;
  const std::string_view name = text.substr(0, text.find('('));
  ImportedRow row(call.op, text, call.place);
  row.repeat(call.repeats);
  row.add_to(loader, [&] {
    if (!text.ends_with(')')) fail(call.place, "the line is cut short");
    const Parameters test(text.substr(name.size() + 1, text.size() - name.size() - 2), call.place);
    if (name == "MUL_MAT" || name == "MUL_MAT_ID") return translate_product(test, row);
    if (std::ranges::count(convolutions, name) == 0) {
      throw CannotRun(fmt::format("ggml's {} is not supported", name));
    }
    set_convolution(convolution_of(name, test), row);
    set_conv_types({.right = weights_type_of(name, test)}, row);
  });
}

}  // namespace

std::optional<LoggedCall> find_ggml_test(std::string_view line, const Place& place) {
  constexpr std::string_view name_letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
  constexpr std::size_t longest_test = 4096;
  for (const std::string_view stem : {"MUL_MAT", "OUT_PROD", "CONV_"}) {
    const std::size_t start = line.find(stem);
    if (start == std::string_view::npos || (start > 0 && line[start - 1] == '_')) continue;
    const std::string_view test = line.substr(start, longest_test);
    const std::size_t bracket = test.find_first_not_of(name_letters);
    if (bracket == std::string_view::npos || test[bracket] != '(') continue;
    const std::size_t end = std::min(test.find(')'), test.size() - 1);
    if (test.find('=') > end) continue;
    return LoggedCall{read_test, stem == "CONV_" ? "conv" : "gemm",
                      std::string(test.substr(0, end + 1)), place.moved_by(start)};
  }
  return std::nullopt;
}

}  // namespace onegpu::app
