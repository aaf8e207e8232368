// Plans a convolution in as few chunks of whole images as scratch and 32-bit indices allow.
#include "ops/conv.hpp"

#include <algorithm>
#include <string>

#include "core/arithmetic.hpp"
#include "core/rules.hpp"
#include "onegpu/error.hpp"
#include "ops/packing.hpp"
#include "ops/selection.hpp"

namespace onegpu {
namespace ops {
namespace {

/// In elements.
struct Sizes {
  explicit Sizes(const ConvProblem& p)
      : image(p.in_channels * p.height * p.width),
        result(p.out_channels * output_size(p).height * output_size(p).width),
        filter(p.in_channels / p.groups * p.kernel_h * p.kernel_w) {}
  std::uint64_t image, result, filter;
};

void require_indexable(const ConvProblem& p, const Sizes& sizes) {
  const std::uint64_t element = size_of(p.dtype);
  require_within("the size of one image of x, in bytes,", sizes.image * element, max_indexed_bytes);
  require_within("the size of one image of y, in bytes,", sizes.result * element,
                 max_indexed_bytes);
  require_within("the size of w, in bytes,", sizes.filter * p.out_channels * element,
                 max_indexed_bytes);
  // Coordinates outside the image wrap around, and must not come back into it.
  constexpr std::uint64_t farthest = std::uint64_t{1} << 30;
  require_within("the padded height", p.pad_top + p.height + p.pad_bottom, farthest);
  require_within("the padded width", p.pad_left + p.width + p.pad_right, farthest);
}

ConvProblem images_of(ConvProblem p, const Sizes& sizes, std::uint64_t first, std::uint64_t count) {
  p.batch = std::min(count, p.batch - first);
  p.offset_x += first * sizes.image;
  p.offset_y += first * sizes.result;
  p.offset_residual += first * sizes.result;
  return p;
}

void add_chunks(Draft& draft, const ConvProblem& p, const Sizes& sizes, const Variant& variant) {
  if (const std::string_view why = geometry_obstacle(p, variant); !why.empty()) {
    throw Unsupported(variant.name() + " " + std::string(why));
  }
  const std::uint64_t image_bytes = std::max(sizes.image, sizes.result) * size_of(p.dtype);
  std::uint64_t count = std::min(p.batch, max_indexed_bytes / image_bytes);
  for (;; count = divide_up(count, 2)) {
    try {
      Draft trial = draft;
      for (std::uint64_t first = 0; first < p.batch; first += count) {
        trial.release_scratch();
        add_conv_passes(trial, images_of(p, sizes, first, count), variant);
      }
      draft = std::move(trial);
      return;
    } catch (const Unsupported&) {
      if (count == 1) throw;
    }
  }
}

}  // namespace

Plan plan_from(std::span<const Variant> table, const ConvProblem& problem,
               const Capabilities& device, const KernelOptions& options) {
  const ConvProblem p = resolve(problem);
  require_permitted(options.mode, p.narrow_to, p.accumulate);
  if (p.type_x() != p.dtype || p.type_w() != p.dtype || p.type_y() != p.dtype) {
    throw Unsupported("no kernel takes these types");
  }
  const Sizes sizes(p);
  require_indexable(p, sizes);
  const std::uint64_t element = size_of(p.dtype);
  require_within("the size of x or y, in bytes,",
                 p.batch * std::max(sizes.image, sizes.result) * element,
                 std::max(device.max_buffer_bytes, max_indexed_bytes));

  const auto suits = [&](const Variant& variant) {
    return geometry_obstacle(p, variant).empty() &&
           (variant.family.engine != Engine::split || sizes.filter >= least_split_k);
  };
  const auto add_passes = [&](Draft& draft, const Variant& variant) {
    add_chunks(draft, p, sizes, variant);
  };
  Plan result = select({table, p.dtype, suits, add_passes}, device, options);
  const auto operand = [&](const char* name, std::uint64_t offset, std::uint64_t count) {
    return Operand{name, offset * element, (offset + count) * element};
  };
  result.operands = {
      operand("x", p.offset_x, p.batch * sizes.image),
      operand("w", p.offset_w, p.out_channels * sizes.filter),
      operand("y", p.offset_y, p.batch * sizes.result),
      operand("bias", p.offset_bias, p.bias ? p.out_channels : 0),
      operand("residual", p.offset_residual, p.residual ? p.batch * sizes.result : 0)};
  result.operands[conv_y].written = true;
  if (options.prepared) result.operands.push_back({"prepared"});
  return result;
}

}  // namespace ops

Plan plan(const ConvProblem& problem, const Capabilities& device, const KernelOptions& options) {
  return ops::plan_from(ops::conv_table(), problem, device, options);
}

std::vector<VariantInfo> conv_variants(const Capabilities& device) {
  return ops::describe(ops::conv_table(), device);
}

std::vector<std::string> variants_taking(const ConvProblem& problem, const KernelOptions& options) {
  const Capabilities ample{1024,  65535,
                           49152, std::uint64_t{1} << 40,
                           32,    0,
                           8192,  true,
                           true,  true,
                           true,  true,
                           true,  {{DType::f16, 16, 16, 16}, {DType::bf16, 16, 16, 16}}};
  std::vector<std::string> names;
  for (const VariantInfo& variant : conv_variants(ample)) {
    KernelOptions forced = options;
    forced.variant = variant.name;
    try {
      names.push_back(plan(problem, ample, forced).variant);
    } catch (const Unsupported&) {
      continue;
    }
  }
  return names;
}

}  // namespace onegpu
