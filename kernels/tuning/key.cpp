// The keys of problems in tuning files. Stored files depend on them, so a new field only shows
// where it is not at its default.
#include <algorithm>
#include <initializer_list>
#include <optional>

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

  std::string finish(const KernelOptions& options) {
    flag(name(options.mode)).flag("no_matrix_units", !options.matrix_units);
    return flag("prepared", options.prepared).text_;
  }

 private:
  std::string text_;
};

}  // namespace

std::string tuning_key(const GemmProblem& problem, const KernelOptions& options) {
  const GemmProblem p = resolve(problem);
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
  key.offset("offset_a", p.offset_a, p.type_a()).offset("offset_b", p.offset_b, p.type_b());
  key.offset("offset_c", p.offset_c, p.dtype_c);
  key.flag("alpha=0", p.alpha == 0).flag("beta", p.beta != 0).flag("bias", p.bias);
  return key.activation(p.activation).finish(options);
}

std::string tuning_key(const ConvProblem& problem, const KernelOptions& options) {
  const ConvProblem p = resolve(problem);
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
  return key.activation(p.activation).finish(options);
}

std::string tuning_key(const FilterProblem& problem, const KernelOptions& options) {
  const FilterProblem p = resolve(problem);
  Key key("filter");
  key.field("image", {p.height, p.width}).field("kernel", {p.kernel_h, p.kernel_w});
  key.flag(pixel_names.at(static_cast<std::size_t>(p.pixel)));
  if (p.kind == FilterKind::custom) {
    key.flag("custom").flag("separable", !p.weights.empty() && filter_factors(p));
  }
  key.flag(border_names.at(static_cast<std::size_t>(p.border)));
  key.field("pitch", {p.pitch}, p.width * pixel_bytes);
  return key.flag("keep_alpha", p.keep_alpha).finish(options);
}

}  // namespace onegpu
