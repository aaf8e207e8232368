// Descriptors such as mb1ic3ih224oc64kh7sh2ph3.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "import/layers/convolution.hpp"
#include "import/onednn/problem.hpp"
#include "import/words.hpp"
#include "model/text.hpp"

namespace onegpu::app::onednn {
namespace {

constexpr auto descriptor_keys = std::to_array<std::string_view>(
    {"g",  "mb", "ic", "oc", "id", "ih", "iw", "od", "oh", "ow", "kd",
     "kh", "kw", "sd", "sh", "sw", "pd", "ph", "pw", "dd", "dh", "dw"});

using Values = std::map<std::string, std::int64_t, std::less<>>;

Values parse_descriptor(const Word& shape) {
  const std::string_view text = shape.text;
  Values values;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t number = std::min(text.find_first_of("0123456789-", start), text.size());
    const std::size_t end = std::min(text.find_first_not_of("0123456789-.", number), text.size());
    const std::string key(text.substr(start, number - start));
    const Place place = shape.place.moved_by(start);
    if (std::ranges::count(descriptor_keys, key) == 0) {
      fail(place, unknown_word("descriptor key", key, descriptor_keys));
    }
    const Word value{std::string(text.substr(number, end - number)), shape.place.moved_by(number)};
    if (!values.emplace(key, foreign_size(value, key)).second) {
      fail(place, fmt::format("duplicate key '{}'", key));
    }
    start = end + (text.substr(end).starts_with('_') ? 1 : 0);
  }
  return values;
}

std::int64_t value_or(const Values& values, std::string_view key, std::int64_t otherwise) {
  const auto found = values.find(key);
  return found == values.end() ? otherwise : found->second;
}

std::int64_t minibatch_of(const Values& values, const Options& options) {
  const std::int64_t forced = foreign_size(options.get("mb", "0"), "--mb");
  return forced != 0 ? forced : value_or(values, "mb", 2);
}

struct Axis {
  char name = 'h';
  std::int64_t input = 0, output = 0, kernel = 0, stride = 1;
  std::int64_t pad = -1;  ///< Before the input; -1 if it is not given.
  std::int64_t gaps = 0;  ///< Between taps: one less than our dilation.

  [[nodiscard]] bool in_use() const {
    return input != 0 || output != 0 || kernel != 0 || gaps != 0 || stride != 1 || pad > 0;
  }
};

Axis axis_of(const Values& values, char name) {
  const auto get = [&](char kind, std::int64_t otherwise) {
    return value_or(values, std::string{kind, name}, otherwise);
  };
  return {name, get('i', 0), get('o', 0), get('k', 0), get('s', 1), get('p', -1), get('d', 0)};
}

/// benchdnn gives the padding before the input, and derives the rest from the output's size.
ConvAxis our_axis(Axis axis, bool transposed, const Place& place) {
  if (axis.input == 0 || axis.kernel == 0 || axis.stride == 0) {
    fail(place, fmt::format("i{0}, k{0} and s{0} must each be at least 1", axis.name));
  }
  const std::int64_t extent = (axis.kernel - 1) * (axis.gaps + 1) + 1;
  const auto reach_of = [&](std::int64_t windows) { return (windows - 1) * axis.stride + extent; };
  if (axis.output == 0) {
    axis.pad = std::max<std::int64_t>(axis.pad, 0);
    axis.output = transposed ? reach_of(axis.input) - 2 * axis.pad
                             : (axis.input - extent + 2 * axis.pad) / axis.stride + 1;
    if (axis.output < 1 && transposed) fail(place, fmt::format("p{} leaves no output", axis.name));
    if (axis.output < 1) fail(place, fmt::format("k{0} is larger than the padded i{0}", axis.name));
  }
  const std::int64_t total =
      transposed ? reach_of(axis.input) - axis.output : reach_of(axis.output) - axis.input;
  const std::int64_t before = axis.pad < 0 ? total / 2 : axis.pad;
  const std::int64_t after = total - before;
  // Less than a stride may be left over, as in any convolution. Transposed, that is output_pad.
  if (before < 0 || after <= -axis.stride) {
    throw CannotRun(
        fmt::format("o{} needs negative padding ({} before, {} after), which is not supported",
                    axis.name, before, after));
  }
  const auto size = [](std::int64_t n) { return static_cast<std::uint64_t>(n < 0 ? 0 : n); };
  return {.input = size(axis.input),
          .kernel = size(axis.kernel),
          .stride = size(axis.stride),
          .dilation = size(axis.gaps + 1),
          .pad_before = size(before),
          .pad_after = size(after),
          .output_pad = transposed ? size(-after) : 0};
}

/// An axis that is given alone stands for those inside it too.
std::vector<Axis> descriptor_axes(const Values& values, const Place& place) {
  const Axis depth = axis_of(values, 'd');
  const Axis height = axis_of(values, 'h');
  const Axis width = axis_of(values, 'w');
  if (depth.in_use()) {
    if (height.in_use() != width.in_use()) fail(place, "with d, give both h and w or neither");
    return height.in_use() ? std::vector{depth, height, width} : std::vector(3, depth);
  }
  if (!width.in_use()) return {height, height};
  return height.in_use() ? std::vector{height, width} : std::vector{width};
}

/// The tensors that name a layout must agree on it.
bool has_channels_last_tag(const Options& options) {
  constexpr auto first =
      std::to_array<std::string_view>({"abx", "abc", "abcd", "abcde", "abcdef", "ncw", "nchw",
                                       "ncdhw", "oiw", "oihw", "oidhw", "goiw", "goihw", "goidhw"});
  constexpr auto last = std::to_array<std::string_view>(
      {"axb", "acb", "acdb", "acdeb", "nwc", "nhwc", "ndhwc", "owi", "ohwi", "odhwi", "gowi",
       "gohwi", "godhwi", "abdec", "abdefc"});
  bool any_first = false;
  bool any_last = false;
  for (const std::string_view name : {"stag", "wtag", "dtag"}) {
    const std::string tag = options.get(name, "any").text;
    if (std::ranges::count(first, tag) > 0) {
      any_first = true;
    } else if (std::ranges::count(last, tag) > 0) {
      any_last = true;
    } else if (tag != "any") {
      throw CannotRun(
          fmt::format("the layout --{}={} is not supported, only NCHW and NHWC", name, tag));
    }
  }
  if (any_first && any_last) {
    throw CannotRun("a layout with channels last in only some tensors is not supported");
  }
  if (options.get("strides").text.find_first_not_of(':') != std::string::npos) {
    throw CannotRun("--strides is not supported for convolution");
  }
  return any_last;
}

/// Without the layout.
ConvForm form_of(const Options& options) {
  constexpr std::array<std::string_view, 6> names{"FWD_B", "FWD_D", "FWD_I",
                                                  "BWD_D", "BWD_W", "BWD_WB"};
  const auto parse = [&](std::string_view text) { return parse_choice(text, names); };
  const std::string_view given = names.at(parse_at(options.get("dir", "fwd_b"), "--dir", parse));
  ConvForm form{.bias = given.ends_with('B') || options.get("bia_dt", "undef").text != "undef"};
  if (given == "BWD_D") form.direction = ConvDirection::backward_data;
  if (given.starts_with("BWD_W")) form.direction = ConvDirection::backward_weights;
  return form;
}

/// A list for --deconv does not say so, and as a convolution has windows of nothing but padding.
void refuse_if_upsampling(const ConvAxis& axis) {
  const std::uint64_t extent = (axis.kernel - 1) * axis.dilation + 1;
  if (axis.stride > 1 &&
      axis.pad_before + axis.pad_after >= extent + axis.input * (axis.stride - 1)) {
    throw CannotRun(
        "its output is larger than its input: write --deconv before it, or --conv if it is padded "
        "so");
  }
}

}  // namespace

void translate_inner_product(const Word& shape, const Options& options, ImportedRow& row) {
  const Values values = parse_descriptor(shape);
  if (!values.contains("ic") || !values.contains("oc")) {
    fail(shape.place, "an inner product's descriptor needs ic and oc");
  }
  auto inputs = static_cast<std::uint64_t>(values.at("ic"));
  if (values.contains("id") || values.contains("ih") || values.contains("iw")) {
    for (const Axis& axis : descriptor_axes(values, shape.place)) {
      inputs = checked_product(inputs, static_cast<std::uint64_t>(axis.input));
    }
  }
  Options matmul = options;
  const auto set = [&](const char* name, const char* value) {
    matmul.set(name, {value, shape.place});
  };
  for (const char* name : {"stag", "wtag", "dtag"}) {
    const std::string tag = options.get(name, "any").text;
    if (!is_among("any ab abx nc oi", tag)) {
      throw CannotRun(
          fmt::format("the layout --{}={} is not supported for an inner product", name, tag));
    }
    set(name, "ab");
  }
  const ConvForm form = form_of(options);
  const bool is_forward = form.direction == ConvDirection::forward;
  set("bia_dt", form.bias && is_forward ? "f32" : "undef");
  const auto batch = static_cast<std::uint64_t>(minibatch_of(values, options));
  const auto outputs = static_cast<std::uint64_t>(values.at("oc"));
  // The weights are stored as outputs x inputs. `order` has the tensors that A, B and C are.
  std::array<std::uint64_t, 3> mkn{batch, inputs, outputs};
  std::array<std::size_t, 3> order{0, 1, 2};
  if (is_forward) {
    set("wtag", "ba");
  } else if (form.direction == ConvDirection::backward_data) {
    mkn = {batch, outputs, inputs};
    order = {2, 1, 0};
  } else {
    mkn = {outputs, batch, inputs};
    order = {2, 0, 1};
    set("stag", "ba");
    if (form.bias) row.note("the gradient of the bias is left out");
  }
  const RowTypes given = types_of(options);
  const std::array types{name(given.left), name(given.right), name(given.output)};
  set("dt",
      fmt::format("{}:{}:{}", types.at(order[0]), types.at(order[1]), types.at(order[2])).c_str());
  translate_matmul({fmt::format("{0}x{1}:{1}x{2}", mkn[0], mkn[1], mkn[2]), shape.place}, matmul,
                   row);
}

void translate_conv(const Word& shape, const Options& options, std::string_view driver,
                    ImportedRow& row) {
  const bool transposed = driver == "deconv";
  const Values values = parse_descriptor(shape);
  if (!values.contains("ic") || !values.contains("oc")) {
    fail(shape.place, "a convolution's descriptor needs ic and oc");
  }
  const auto set = [&](std::string_view key, std::int64_t n) {
    row.set(key, static_cast<std::uint64_t>(n));
  };
  set("batch", minibatch_of(values, options));
  set("groups", std::max<std::int64_t>(value_or(values, "g", 1), 1));
  set("in_channels", values.at("ic"));
  set("out_channels", values.at("oc"));
  std::vector<ConvAxis> axes;
  for (const Axis& axis : descriptor_axes(values, row.place())) {
    if (driver.empty() && axis.input > 0 && axis.kernel == 0 && axis.output == 0) {
      fail(
          row.place(),
          fmt::format("it has no k{}; if it is an inner product, write --ip before it", axis.name));
    }
    axes.push_back(our_axis(axis, transposed, row.place()));
    if (driver.empty()) refuse_if_upsampling(axes.back());
  }
  set_axes(axes, row);
  ConvForm form = form_of(options);
  form.transposed = transposed;
  form.channels_last = has_channels_last_tag(options);
  set_form(form, row);
  if (scale_of(options).value_or(1) != 1)
    throw CannotRun("a scale is not supported for convolution");
  set_conv_types(types_of(options), row);
  if (const std::string factor = translate_post_ops(options, row); !factor.empty()) {
    if (parse_at({factor, shape.place}, "sum", parse_real) != 1) {
      throw CannotRun("a scaled sum is not supported for convolution");
    }
    row.set("residual", "true");
  }
}

}  // namespace onegpu::app::onednn
