// A convolution as a product of views: the filters are A, the windows of all images are B, and the
// groups are the batch. It is planned in as few pieces of whole images as scratch and indices
// allow.
#include <algorithm>
#include <array>

#include "choice/selection.hpp"
#include "core/rules.hpp"
#include "onegpu/conv.hpp"

namespace onegpu {
namespace planning {
namespace {

/// The places in Plan::operands.
enum OperandIndex : std::uint32_t { x_index, w_index, y_index, bias_index, residual_index };

/// In elements.
struct Sizes {
  explicit Sizes(const ConvProblem& p)
      : out(output_size(p)),
        pixels(out.height * out.width),
        image(p.in_channels * p.height * p.width),
        result(p.out_channels * pixels),
        filter(p.in_channels / p.groups * p.kernel_h * p.kernel_w) {}
  ImageSize out;
  std::uint64_t pixels, image, result, filter;
};

void require_indexable(const ConvProblem& p, const Sizes& sizes) {
  require_within("the size of one image of x, in bytes,", bytes_of(p.type_x(), sizes.image),
                 max_indexed_bytes);
  require_within("the size of one image of y, in bytes,", bytes_of(p.type_y(), sizes.result),
                 max_indexed_bytes);
  require_within("the size of w, in bytes,", bytes_of(p.type_w(), sizes.filter * p.out_channels),
                 max_indexed_bytes);
  // Coordinates outside the image wrap around, and must not come back into it.
  constexpr std::uint64_t farthest = std::uint64_t{1} << 30;
  require_within("the padded height", p.pad_top + p.height + p.pad_bottom, farthest);
  require_within("the padded width", p.pad_left + p.width + p.pad_right, farthest);
}

/// Of x or y, whichever is larger.
std::uint64_t image_bytes(const ConvProblem& p, const Sizes& sizes) {
  return std::max(bytes_of(p.type_x(), sizes.image), bytes_of(p.type_y(), sizes.result));
}

Windows windows_of(const ConvProblem& p, const ImageSize& out) {
  return {.GROUPS = p.groups,
          .CHANNELS = p.in_channels / p.groups,
          .HEIGHT = p.height,
          .WIDTH = p.width,
          .KERNEL_H = p.kernel_h,
          .KERNEL_W = p.kernel_w,
          // A step that is never taken may be of any size.
          .STRIDE_H = out.height > 1 ? p.stride_h : 1,
          .STRIDE_W = out.width > 1 ? p.stride_w : 1,
          .DILATION_H = p.kernel_h > 1 ? p.dilation_h : 1,
          .DILATION_W = p.kernel_w > 1 ? p.dilation_w : 1,
          .PAD_TOP = p.pad_top,
          .PAD_LEFT = p.pad_left,
          .OUT_H = out.height,
          .OUT_W = out.width};
}

/// The product for `count` images from `first` on.
Product product_of(const ConvProblem& p, const Sizes& sizes, bool prepared, std::uint64_t first,
                   std::uint64_t count) {
  const std::uint64_t filters = p.out_channels / p.groups;
  const std::uint64_t y_start = p.offset_y + first * sizes.result;
  const std::uint64_t residual_start = p.residual ? p.offset_residual + first * sizes.result : 0;
  const auto between_groups = [&](std::uint64_t all) { return p.groups > 1 ? all / p.groups : 0; };
  Product product{
      .a = stored({.address = {w_index, bytes_of(p.type_w(), p.offset_w)},
                   .type = p.type_w(),
                   .rows = filters,
                   .k = sizes.filter,
                   .matrices = p.groups,
                   .ld = sizes.filter,
                   .stride = between_groups(p.out_channels * sizes.filter),
                   .constant = prepared}),
      .b = {.address = {x_index, bytes_of(p.type_x(), p.offset_x + first * sizes.image)},
            .type = p.type_x(),
            .layout = IMAGE_TAPS,
            .rows = count * sizes.pixels,
            .k = sizes.filter,
            .matrices = p.groups,
            .stride = between_groups(sizes.image)},
      .c = {.address = {y_index, bytes_of(p.type_y(), y_start)},
            .type = p.type_y(),
            .ld = sizes.pixels,
            .stride = filters * sizes.pixels,
            .image_columns = sizes.pixels,
            .image_stride = sizes.result,
            .aligned = (y_start | residual_start | sizes.pixels) % 4 == 0},
      .epilogue = {.bias_for = p.bias ? PER_ROW : NO_BIAS,
                   .bias = {bias_index, bytes_of(p.type_y(), p.offset_bias)},
                   .activation = p.activation},
      .batch = p.groups,
      .windows = windows_of(p, sizes.out),
      .narrow_to = p.narrow_to};
  if (p.residual)
    product.epilogue.residual = {residual_index, bytes_of(p.type_y(), residual_start)};
  return product;
}

std::vector<Operand> operands_of(const ConvProblem& p, const Sizes& sizes) {
  const auto operand = [](const char* name, DType type, std::uint64_t offset, std::uint64_t count) {
    return Operand{name, bytes_of(type, offset), bytes_of(type, offset + count)};
  };
  std::vector operands{
      operand("x", p.type_x(), p.offset_x, p.batch * sizes.image),
      operand("w", p.type_w(), p.offset_w, p.out_channels * sizes.filter),
      operand("y", p.type_y(), p.offset_y, p.batch * sizes.result),
      operand("bias", p.type_y(), p.offset_bias, p.bias ? p.out_channels : 0),
      operand("residual", p.type_y(), p.offset_residual, p.residual ? p.batch * sizes.result : 0)};
  operands[y_index].written = true;
  return operands;
}

Task task_of(const ConvProblem& problem, const KernelOptions& options) {
  const ConvProblem p = resolve(problem);
  require_permitted(options.mode, p.narrow_to, p.accumulate);
  if (p.layout != ConvLayout::nchw || p.direction != ConvDirection::forward || p.transposed ||
      p.depth) {
    throw Unsupported("no kernel takes this layout, direction or number of axes");
  }
  const Sizes sizes(p);
  require_indexable(p, sizes);
  const auto add_passes = [p, sizes, prepared = options.prepared](Draft& draft,
                                                                  const Variant& variant) {
    require_within("the size of x or y, in bytes,", p.batch * image_bytes(p, sizes),
                   std::max(draft.device().max_buffer_bytes, max_indexed_bytes));
    draft.add_in_pieces(p.batch, max_indexed_bytes / image_bytes(p, sizes), 1,
                        [&](Draft& piece, std::uint64_t first, std::uint64_t count) {
                          variant.family->add_passes(piece, variant.tile,
                                                     product_of(p, sizes, prepared, first, count));
                        });
  };
  return {conv_table(), product_of(p, sizes, options.prepared, 0, p.batch), operands_of(p, sizes),
          add_passes};
}

}  // namespace
}  // namespace planning

Plan plan(const ConvProblem& problem, const Capabilities& device, const KernelOptions& options) {
  return planning::select(planning::task_of(problem, options), device, options);
}

std::vector<VariantInfo> conv_variants(const Capabilities& device) {
  constexpr std::array types{DType::f32, DType::f16, DType::bf16};
  return planning::describe(planning::conv_table(), types, device);
}

std::vector<std::string> variants_taking(const ConvProblem& problem, const KernelOptions& options) {
  try {
    return planning::names_taking(planning::task_of(problem, options), options);
  } catch (const Unsupported&) {
    return {};
  }
}

}  // namespace onegpu
