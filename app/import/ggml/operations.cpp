#include "import/ggml/operations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "import/ggml/attention.hpp"
#include "import/ggml/parameters.hpp"
#include "import/ggml/products.hpp"
#include "import/layers/convolution.hpp"
#include "import/words.hpp"

namespace onegpu::app {
namespace ggml {
namespace {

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

void translate_convolution(std::string_view name, const Parameters& test, ImportedRow& row) {
  if (test.is_of_a_graph()) throw CannotRun("a convolution from --test-file is not supported");
  set_convolution(convolution_of(name, test), row);
  const DType weights = weights_type_of(name, test);
  const bool runs_as_product = is_among("CONV_2D CONV_3D CONV_TRANSPOSE_2D", name);
  set_conv_types(runs_as_product ? product_types(DType::f32, weights) : RowTypes{.right = weights},
                 row);
}

void translate(const LoggedCall& call, ImportedRow& row) {
  const std::string_view text = call.text;
  const std::string_view name = text.substr(0, text.find('('));
  const bool is_product = is_among("MUL_MAT MUL_MAT_W4A? MUL_MAT_HADAMARD OUT_PROD", name);
  const bool is_routed = is_among("MUL_MAT_ID MUL_MAT_ID_W4A? MUL_MAT_ID_FUSION", name);
  const bool is_attention = name == "FLASH_ATTN_EXT";
  if (!is_product && !is_routed && !is_attention &&
      !is_among("CONV_2D CONV_2D_DW CONV_3D CONV_TRANSPOSE_1D CONV_TRANSPOSE_2D", name)) {
    throw CannotRun(fmt::format("ggml's {} is not supported", name));
  }
  if (name == text) throw CannotRun(fmt::format("the log does not give the shapes of {}", name));
  if (!text.ends_with(')')) fail(call.place, "the line is cut short");
  const Parameters test(text.substr(name.size() + 1, text.size() - name.size() - 2), call.place);
  if (test.has("name")) row.set_name(test.text("name"));
  if (name == "MUL_MAT_HADAMARD") row.note("it is a plain product here, and no fast transform");
  if (is_product) return translate_product(test, name == "OUT_PROD", row);
  if (is_routed) return translate_experts(test, row);
  if (is_attention) return translate_attention(test, row);
  translate_convolution(name, test, row);
}

}  // namespace
}  // namespace ggml

void read_ggml_operation(const LoggedCall& call, Loader& loader) {
  ImportedRow row(call.op, call.text, call.place);
  row.repeat(call.repeats);
  row.add_to(loader, [&] {
    ggml::translate(call, row);
    if (call.longest_us == 0) return;
    row.set_recorded(call.total_us, call.timed_repeats, call.whole_us);
    const std::string longest = fmt::format("{:g}", call.longest_us);
    const std::string shortest = fmt::format("{:g}", call.shortest_us);
    row.note(fmt::format("ggml took {} us",
                         shortest == longest ? longest : shortest + " to " + longest));
  });
}

}  // namespace onegpu::app
