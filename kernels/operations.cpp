// Each operation as one call of a command list: plan it, then record the plan.
#include <algorithm>
#include <vector>

#include "onegpu/device.hpp"
#include "trust/family_checks.hpp"
#include "vulkan/recording.hpp"

namespace onegpu {
namespace {

KernelOptions within(KernelOptions options, const std::optional<Scratch>& scratch) {
  if (scratch) options.max_scratch = std::min(options.max_scratch, scratch->elements());
  return options;
}

}  // namespace

void CommandList::gemm(const GemmProblem& problem, const GemmBuffers& buffers,
                       const KernelOptions& options, const std::optional<Scratch>& scratch) {
  std::vector operands{buffers.a, buffers.b, buffers.c, buffers.bias};
  if (problem.scales) operands.insert(operands.end(), {buffers.scale_a, buffers.scale_b});
  if (options.prepared) operands.push_back(buffers.prepared);
  record(trust::trusted_plan(recording_->shared_context(), problem, within(options, scratch)),
         operands, scratch);
}

void CommandList::conv(const ConvProblem& problem, const ConvBuffers& buffers,
                       const KernelOptions& options, const std::optional<Scratch>& scratch) {
  std::vector operands{buffers.x, buffers.w, buffers.y, buffers.bias, buffers.residual};
  if (options.prepared) operands.push_back(buffers.prepared);
  record(trust::trusted_plan(recording_->shared_context(), problem, within(options, scratch)),
         operands, scratch);
}

void CommandList::filter(const FilterProblem& problem, const FilterBuffers& buffers,
                         const KernelOptions& options, const std::optional<Scratch>& scratch) {
  record(trust::trusted_plan(recording_->shared_context(), problem, within(options, scratch)),
         std::vector{buffers.image, buffers.result}, scratch);
}

}  // namespace onegpu
