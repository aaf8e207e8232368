// Descriptors such as mb1ic3ih224oc64kh7sh2ph3.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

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

/// The pads before and after the input. benchdnn derives the second from the output's size.
std::pair<std::int64_t, std::int64_t> pads_of(Axis axis, const Place& place) {
  if (axis.input == 0 || axis.kernel == 0 || axis.stride == 0) {
    fail(place, fmt::format("i{0}, k{0} and s{0} must each be at least 1", axis.name));
  }
  const std::int64_t extent = (axis.kernel - 1) * (axis.gaps + 1) + 1;
  if (axis.output == 0) {
    axis.pad = std::max<std::int64_t>(axis.pad, 0);
    axis.output = (axis.input - extent + 2 * axis.pad) / axis.stride + 1;
    if (axis.output < 1) fail(place, fmt::format("k{0} is larger than the padded i{0}", axis.name));
  }
  const std::int64_t total = (axis.output - 1) * axis.stride - axis.input + extent;
  const std::int64_t before = axis.pad < 0 ? total / 2 : axis.pad;
  const std::int64_t after = total - before;
  // Less than a stride of input may be left over, as in any convolution.
  if (before < 0 || after <= -axis.stride) {
    throw CannotRun(
        fmt::format("o{} needs negative padding ({} before, {} after), which crops the input",
                    axis.name, before, after));
  }
  return {before, std::max<std::int64_t>(after, 0)};
}

void set_axis(const Axis& axis, const std::array<std::string_view, 6>& keys, ImportedRow& row) {
  const auto [before, after] = pads_of(axis, row.place());
  const std::array values{axis.input, axis.kernel, axis.stride, axis.gaps + 1, before, after};
  for (std::size_t i = 0; i < keys.size(); ++i) {
    row.set(keys.at(i), static_cast<std::uint64_t>(values.at(i)));
  }
}

void set_geometry(const Values& values, ImportedRow& row) {
  Axis height = axis_of(values, 'h');
  Axis width = axis_of(values, 'w');
  if (axis_of(values, 'd').in_use()) {
    if (height.in_use() != width.in_use())
      fail(row.place(), "with d, give both h and w or neither");
    throw CannotRun("3-D convolution is not supported");
  }
  if (!width.in_use()) {
    width = height;
  } else if (!height.in_use()) {
    height = {.input = 1, .kernel = 1};
  }
  set_axis(height, {"height", "kernel_h", "stride_h", "dilation_h", "pad_top", "pad_bottom"}, row);
  set_axis(width, {"width", "kernel_w", "stride_w", "dilation_w", "pad_left", "pad_right"}, row);
}

void check_layouts(const Options& options) {
  constexpr auto plain = std::to_array<std::string_view>(
      {"any", "abx", "abc", "abcd", "abcde", "ncw", "nchw", "oiw", "oihw", "goiw", "goihw"});
  for (const std::string_view name : {"stag", "wtag", "dtag"}) {
    const std::string tag = options.get(name, "any").text;
    if (std::ranges::count(plain, tag) > 0) continue;
    throw CannotRun(
        fmt::format("the layout --{}={} is not supported, only NCHW and OIHW", name, tag));
  }
  if (options.get("strides").text.find_first_not_of(':') != std::string::npos) {
    throw CannotRun("--strides is not supported for convolution");
  }
}

bool has_bias(const Options& options) {
  constexpr std::array<std::string_view, 7> directions{"FWD_B", "FWD_D",  "FWD_I", "BWD_D",
                                                       "BWD_W", "BWD_WB", "BWD_DW"};
  const auto parse = [&](std::string_view text) { return parse_choice(text, directions); };
  const std::string_view direction =
      directions.at(parse_at(options.get("dir", "fwd_b"), "--dir", parse));
  if (direction.starts_with("BWD")) {
    throw CannotRun(fmt::format("backward passes (--dir={}) are not supported", direction));
  }
  return direction == "FWD_B" || options.get("bia_dt", "undef").text != "undef";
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

void translate_conv(const Word& shape, const Options& options, ImportedRow& row) {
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
  set_geometry(values, row);
  if (has_bias(options)) row.set("bias", "true");
  set_conv_types(types_of(options), row);
  check_layouts(options);
  if (const std::string factor = translate_post_ops(options, row); !factor.empty()) {
    if (parse_at({factor, shape.place}, "sum", parse_real) != 1) {
      throw CannotRun("a scaled sum is not supported for convolution");
    }
    row.set("residual", "true");
  }
}

}  // namespace onegpu::app::onednn
