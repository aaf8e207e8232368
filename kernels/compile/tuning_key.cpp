// The keys of problems in tuning files. A key has each field that is not at its default, by the
// field's name. Stored files depend on the short forms below, so those never change or grow.
#include "compile/tuning_key.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <initializer_list>
#include <optional>
#include <utility>

#include "onegpu/operations.hpp"
#include "onegpu/tuning.hpp"

namespace onegpu {
namespace {

class Key {
 public:
  explicit Key(std::string_view operation) : text_(operation) {}

  Key& flag(std::string_view word, bool on = true) {
    if (on) text_.append("/").append(word);
    return *this;
  }

  /// One value an axis; left out if all are `usual`.
  Key& field(std::string_view word, std::initializer_list<std::uint64_t> values,
             std::optional<std::uint64_t> usual = {}) {
    if (std::ranges::all_of(values, [&](std::uint64_t value) { return value == usual; })) {
      return *this;
    }
    flag(word);
    for (const std::uint64_t& value : values) {
      text_.append(&value == values.begin() ? "=" : "x").append(std::to_string(value));
    }
    return *this;
  }

  /// Of an offset, only its place within 16 bytes matters.
  Key& offset(std::string_view word, std::uint64_t elements, DType type) {
    const std::uint64_t bytes = bytes_of(type, elements) % 16;
    return field(word, {is_block(type) ? bytes : bytes / size_of(type)}, 0);
  }

  Key& type(std::string_view word, DType type, DType usual) {
    if (type != usual) flag(word).text_.append("=").append(name(type));
    return *this;
  }

  Key& permissions(Narrowing narrow_to, DType accumulate) {
    if (narrow_to != Narrowing::none) flag("narrow_to=").text_.append(name(narrow_to));
    return type("accumulate", accumulate, DType::f32);
  }

  Key& activation(const Activation& function) {
    return flag(name(function.kind), function.kind != ActivationKind::none);
  }

  /// `covered` are the fields and shorthands that the text so far stands for, or can do without.
  ShortForm covering(std::vector<std::string_view> covered) { return {text_, std::move(covered)}; }

 private:
  std::string text_;
};

ShortForm short_form(const GemmProblem& p) {
  Key key("gemm");
  key.field("m", {p.m}).field("n", {p.n}).field("k", {p.k}).flag(name(p.type_a()));
  key.type("b", p.type_b(), p.type_a()).type("c", p.dtype_c, DType::f32);
  key.permissions(p.narrow_to, p.accumulate).flag("scales", p.scales);
  key.flag("trans_a", p.trans_a).flag("trans_b", p.trans_b).field("batch", {p.batch}, 1);
  key.field("lda", {p.lda}, p.trans_a ? p.m : p.k).field("ldb", {p.ldb}, p.trans_b ? p.k : p.n);
  key.field("ldc", {p.ldc}, p.n);
  if (p.batch > 1) {
    key.field("stride_a", {*p.stride_a}, (p.trans_a ? p.k : p.m) * p.lda);
    key.field("stride_b", {*p.stride_b}, (p.trans_b ? p.n : p.k) * p.ldb);
    key.field("stride_c", {*p.stride_c}, p.m * p.ldc);
  }
  if (p.experts) key.field("stride_b", {*p.stride_b}, (p.trans_b ? p.n : p.k) * p.ldb);
  key.offset("offset_a", p.offset_a, p.type_a()).offset("offset_b", p.offset_b, p.type_b());
  key.offset("offset_c", p.offset_c, p.dtype_c);
  key.flag("alpha=0", p.alpha == 0).flag("beta", p.beta != 0).flag("bias", p.bias);
  return key.activation(p.activation)
      .covering({"square",    "dtype",      "dtype_a",  "dtype_b",  "dtype_c",
                 "narrow_to", "accumulate", "scales",   "trans_a",  "trans_b",
                 "alpha",     "beta",       "batch",    "lda",      "ldb",
                 "ldc",       "offset_a",   "offset_b", "offset_c", "offset_bias",
                 "stride_a",  "stride_b",   "stride_c", "bias",     "activation"});
}

ShortForm short_form(const ConvProblem& p) {
  Key key("conv");
  key.field("x", {p.batch, p.in_channels, p.height, p.width});
  key.field("w", {p.out_channels, p.in_channels / p.groups, p.kernel_h, p.kernel_w});
  key.flag(name(p.type_x())).type("w", p.type_w(), p.type_x()).type("y", p.type_y(), p.type_x());
  key.permissions(p.narrow_to, p.accumulate).field("stride", {p.stride_h, p.stride_w}, 1);
  key.field("dilation", {p.dilation_h, p.dilation_w}, 1);
  key.field("pad", {p.pad_top, p.pad_left, p.pad_bottom, p.pad_right}, 0);
  key.flag(name(p.layout), p.layout != ConvLayout::nchw);
  key.flag(name(p.direction), p.direction != ConvDirection::forward);
  key.flag("transposed", p.transposed);
  key.field("output_pad", {p.output_pad_d, p.output_pad_h, p.output_pad_w}, 0);
  if (p.depth) {
    key.field("depth", {*p.depth, p.kernel_d, p.stride_d, p.dilation_d, p.pad_front, p.pad_back});
  }
  key.offset("offset_x", p.offset_x, p.type_x()).offset("offset_w", p.offset_w, p.type_w());
  key.offset("offset_y", p.offset_y, p.type_y()).flag("bias", p.bias).flag("residual", p.residual);
  return key.activation(p.activation)
      .covering({"batch",        "in_channels", "depth",       "height",         "width",
                 "out_channels", "kernel",      "stride",      "dilation",       "pad",
                 "groups",       "transposed",  "output_pad",  "layout",         "direction",
                 "dtype",        "dtype_x",     "dtype_w",     "dtype_y",        "narrow_to",
                 "accumulate",   "bias",        "residual",    "activation",     "offset_x",
                 "offset_w",     "offset_y",    "offset_bias", "offset_residual"});
}

ShortForm short_form(const FilterProblem& p) {
  Key key("filter");
  key.field("image", {p.height, p.width}).field("kernel", {p.kernel_h, p.kernel_w});
  key.flag(pixel_names.at(static_cast<std::size_t>(p.pixel)));
  if (p.kind == FilterKind::custom) {
    key.flag("custom").flag("separable", !p.weights.empty() && filter_factors(p));
  }
  key.flag(border_names.at(static_cast<std::size_t>(p.border)));
  key.field("pitch", {p.pitch}, p.width * pixel_bytes);
  return key.flag("keep_alpha", p.keep_alpha)
      .covering({"width", "height", "pixel", "kind", "radius", "sigma", "kernel", "border", "pitch",
                 "keep_alpha", "weights"});
}

template <typename AnyOther>
ShortForm short_form(const AnyOther& p) {
  return {std::string(operation_info(p).name)};
}

/// What follows a field's name. Of an activation only the kind matters, and of a list its length.
std::string value_text(const ProblemField& field, const ProblemValue& value) {
  switch (field.kind) {
    case ValueKind::integer:
      return "=" + std::to_string(std::get<std::uint64_t>(value));
    case ValueKind::real: {
      std::array<char, 32> digits{'='};
      return {digits.data(), std::to_chars(&digits[1], &digits.back(), std::get<float>(value)).ptr};
    }
    case ValueKind::toggle:
      return "";
    case ValueKind::choice:
      return "=" + std::string(field.names[std::get<std::uint64_t>(value)]);
    case ValueKind::activation:
      return "=" + std::string(name(std::get<Activation>(value).kind));
    case ValueKind::reals:
      return "=" + std::to_string(std::get<std::vector<float>>(value).size());
  }
  return "";
}

}  // namespace

std::string with_other_fields(ShortForm form, const Problem& problem) {
  const OperationInfo& operation = operation_info(problem);
  for (const ProblemField& field : operation.fields) {
    const auto is_it = [&](std::string_view word) {
      return word == field.name || word == field.shorthand;
    };
    if (std::ranges::any_of(form.covered, is_it)) continue;
    const ProblemValue value = field.get(problem);
    if (value == field.get(operation.blank)) continue;
    form.text.append("/").append(field.name).append(value_text(field, value));
  }
  return std::move(form.text);
}

std::string tuning_key(const Problem& problem, const KernelOptions& options) {
  const Problem full = resolve(problem);
  std::string key =
      with_other_fields(std::visit([](const auto& p) { return short_form(p); }, full), full);
  key.append("/").append(name(options.mode));
  if (!options.matrix_units) key += "/no_matrix_units";
  if (options.portable) key += "/portable";
  return options.prepared ? key + "/prepared" : key;
}

}  // namespace onegpu
