// The compiler of a device that the library opened, and the calls that compile and record at once.
#include <algorithm>
#include <vector>

#include "compile/chooser.hpp"
#include "onegpu/trust.hpp"
#include "vulkan/recording.hpp"

namespace onegpu {
namespace {

Compiler compiler_of(const std::shared_ptr<vk::Context>& context) {
  std::shared_ptr<compiling::Chooser>& chooser = context->chooser();
  if (!chooser) {
    // The context owns the chooser, which must not own it in turn.
    const auto itself = [weak = std::weak_ptr(context)] { return weak.lock(); };
    chooser = std::make_shared<compiling::Chooser>(context->pipelines(), itself);
  }
  return Compiler({context, chooser.get()});
}

}  // namespace

Compiler Device::compiler() const { return compiler_of(context_); }

Plan trusted_plan(const Device& device, const Problem& problem, const KernelOptions& options) {
  return device.compiler().compile(problem, options).plan();
}

void CommandList::call(const Problem& problem, std::vector<BufferSlice> operands,
                       const BufferSlice& prepared, KernelOptions options,
                       const std::optional<Scratch>& scratch) {
  if (scratch) options.max_scratch = std::min(options.max_scratch, scratch->elements());
  const Compiled compiled = compiler_of(recording_->shared_context()).compile(problem, options);
  if (compiled.plan().operands.back().name == "prepared") operands.push_back(prepared);
  record(compiled.plan(), operands, scratch);
}

void CommandList::gemm(const GemmProblem& problem, const GemmBuffers& buffers,
                       const KernelOptions& options, const std::optional<Scratch>& scratch) {
  std::vector operands{buffers.a, buffers.b, buffers.c, buffers.bias};
  if (problem.scales) operands.insert(operands.end(), {buffers.scale_a, buffers.scale_b});
  if (problem.experts) operands.push_back(buffers.ids);
  call(problem, operands, buffers.prepared, options, scratch);
}

void CommandList::conv(const ConvProblem& problem, const ConvBuffers& buffers,
                       const KernelOptions& options, const std::optional<Scratch>& scratch) {
  call(problem, {buffers.x, buffers.w, buffers.y, buffers.bias, buffers.residual}, buffers.prepared,
       options, scratch);
}

void CommandList::filter(const FilterProblem& problem, const FilterBuffers& buffers,
                         const KernelOptions& options, const std::optional<Scratch>& scratch) {
  call(problem, {buffers.image, buffers.result}, {}, options, scratch);
}

void CommandList::attention(const AttentionProblem& problem, const AttentionBuffers& buffers,
                            const KernelOptions& options, const std::optional<Scratch>& scratch) {
  call(problem, {buffers.q, buffers.k, buffers.v, buffers.o, buffers.mask, buffers.sinks}, {},
       options, scratch);
}

}  // namespace onegpu
