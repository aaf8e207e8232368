// Descriptors such as mb1ic3ih224oc64kh7sh2ph3.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <vector>

#include "import/layers/convolution.hpp"
#include "import/onednn/problem.hpp"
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
std::vector<Axis> axes_of(const Values& values, const Place& place) {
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
bool is_channels_last(const Options& options) {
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

ConvForm form_of(const Options& options, bool transposed) {
  constexpr std::array<std::string_view, 6> names{"FWD_B", "FWD_D", "FWD_I",
                                                  "BWD_D", "BWD_W", "BWD_WB"};
  const auto parse = [&](std::string_view text) { return parse_choice(text, names); };
  const std::string_view given = names.at(parse_at(options.get("dir", "fwd_b"), "--dir", parse));
  ConvForm form{.transposed = transposed,
                .channels_last = is_channels_last(options),
                .bias = given.ends_with('B') || options.get("bia_dt", "undef").text != "undef"};
  if (given == "BWD_D") form.direction = ConvDirection::backward_data;
  if (given.starts_with("BWD_W")) form.direction = ConvDirection::backward_weights;
  return form;
}

}  // namespace

std::string inner_product_as_matmul(const Word& shape) {
  const Values values = parse_descriptor(shape);
  std::uint64_t inputs = 1;
  for (const std::string_view key : {"ic", "id", "ih", "iw"}) {
    inputs = checked_product(inputs, static_cast<std::uint64_t>(value_or(values, key, 1)));
  }
  return fmt::format("{0}x{1}:{1}x{2}", value_or(values, "mb", 2), inputs,
                     value_or(values, "oc", 0));
}

void translate_conv(const Word& shape, const Options& options, bool transposed, ImportedRow& row) {
  const Values values = parse_descriptor(shape);
  if (!values.contains("ic") || !values.contains("oc")) {
    fail(shape.place, "a convolution's descriptor needs ic and oc");
  }
  const auto set = [&](std::string_view key, std::int64_t n) {
    row.set(key, static_cast<std::uint64_t>(n));
  };
  const std::int64_t forced_batch = foreign_size(options.get("mb", "0"), "--mb");
  set("batch", forced_batch != 0 ? forced_batch : value_or(values, "mb", 2));
  set("groups", std::max<std::int64_t>(value_or(values, "g", 1), 1));
  set("in_channels", values.at("ic"));
  set("out_channels", values.at("oc"));
  std::vector<ConvAxis> axes;
  for (const Axis& axis : axes_of(values, row.place())) {
    axes.push_back(our_axis(axis, transposed, row.place()));
  }
  set_axes(axes, row);
  set_form(form_of(options, transposed), row);
  set_conv_types(types_of(options), row);
  if (const std::string factor = translate_post_ops(options, row); !factor.empty()) {
    if (parse_at({factor, shape.place}, "sum", parse_real) != 1) {
      throw CannotRun("a scaled sum is not supported for convolution");
    }
    row.set("residual", "true");
  }
}

}  // namespace onegpu::app::onednn
