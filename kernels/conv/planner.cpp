// Plans a convolution in as few pieces of whole images as scratch and indices allow.
#include <algorithm>
#include <array>

#include "choice/selection.hpp"
#include "conv/products.hpp"
#include "core/rules.hpp"
#include "families/families.hpp"
#include "onegpu/conv.hpp"
#include "planning/partial_sums.hpp"

namespace onegpu {
namespace planning {
namespace {

void add_piece(Draft& draft, const Variant& variant, const Convolution& piece) {
  const auto [phases, background] = products_of(piece);
  if (background) {
    const Product& zeros = *background;
    draft.add(adding_pass(draft, stores_along_filters(zeros) ? turned(zeros) : zeros, {}, 0));
  }
  if (!phases.empty()) conv_table().family_of(variant).add_phases(draft, variant.tile, phases);
}

void add_passes(Draft& draft, const Variant& variant, const Convolution& conv) {
  const std::uint64_t image_bytes = std::max(conv.large.item_bytes(), conv.small.item_bytes());
  if (conv.flow == Flow::weights) {
    // Every sum runs over all images.
    require_within("the size of x or dy, in bytes,", conv.images * image_bytes, max_indexed_bytes);
    return add_piece(draft, variant, conv);
  }
  require_within("the size of x or y, in bytes,", conv.images * image_bytes,
                 std::max(draft.device().max_buffer_bytes, max_indexed_bytes));
  draft.add_in_pieces(conv.images, max_indexed_bytes / image_bytes, 1,
                      [&](Draft& piece, std::uint64_t first, std::uint64_t count) {
                        // Each piece prepares the same weights in the same way.
                        piece.forget_preparation();
                        add_piece(piece, variant, images_from(conv, first, count));
                      });
}

Task conv_task(const ConvProblem& problem, const KernelOptions& options) {
  const ConvProblem p = resolve(problem);
  require_permitted(options.mode, p.narrow_to, p.accumulate);
  const Convolution conv = convolution_of(p, options);
  const auto [phases, background] = products_of(conv);
  Task task = task_for(conv_table(), phases.empty() ? *background : phases.front(), operands_of(p));
  task.add_passes = [conv](Draft& draft, const Variant& v) { add_passes(draft, v, conv); };
  task.is_trivial = phases.empty();
  return task;
}

}  // namespace
}  // namespace planning

Plan plan(const ConvProblem& problem, const Capabilities& device, const KernelOptions& options) {
  return planning::select(planning::conv_task(problem, options), device, options);
}

std::vector<VariantInfo> conv_variants(const Capabilities& device) {
  constexpr std::array types{DType::f32, DType::f16, DType::bf16};
  return planning::describe(planning::conv_table().variants(), types, device);
}

std::vector<std::string> variants_taking(const ConvProblem& problem, const KernelOptions& options) {
  try {
    return planning::names_taking(planning::conv_task(problem, options), options);
  } catch (const Unsupported&) {
    return {};
  }
}

}  // namespace onegpu
