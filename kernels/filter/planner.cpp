// A filter as the work of its families.
#include <array>
#include <utility>

#include "choice/selection.hpp"
#include "filter/families.hpp"
#include "onegpu/filter.hpp"

namespace onegpu {
namespace planning {

const Table<FilterFamily>& filter_table() {
  static const Table<FilterFamily> table(
      "filter", {filter_strip(), filter_patch(), filter_fused(), filter_separable(), filter_tiled(),
                 filter_direct()});
  return table;
}

namespace {

Task filter_task(const FilterProblem& problem, const KernelOptions& options) {
  Filter filter{resolve(problem), filter_factors(problem), options.mode == Mode::deterministic};
  const std::uint64_t bytes = (filter.height - 1) * filter.pitch + filter.width * pixel_bytes;
  require_within("the size of the image, in bytes,", bytes, max_indexed_bytes);
  return task_for(filter_table(), std::move(filter),
                  {{"image", 0, bytes}, {"result", 0, bytes, true}});
}

}  // namespace
}  // namespace planning

Plan plan(const FilterProblem& problem, const Capabilities& device, const KernelOptions& options) {
  KernelOptions unprepared = options;
  unprepared.prepared = false;  // A filter has no operand that could be.
  return planning::select(planning::filter_task(problem, options), device, unprepared);
}

std::vector<VariantInfo> filter_variants(const Capabilities& device) {
  constexpr std::array types{DType::f32};
  return planning::describe(planning::filter_table().variants(), types, device);
}

std::vector<std::string> variants_taking(const FilterProblem& problem,
                                         const KernelOptions& options) {
  try {
    return planning::names_taking(planning::filter_task(problem, options), options);
  } catch (const Unsupported&) {
    return {};
  }
}

}  // namespace onegpu
