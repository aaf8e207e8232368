#include "run/program.hpp"

#include <algorithm>
#include <vector>

#include "accelerator/vulkan.hpp"

namespace onegpu::app {
namespace {

std::vector<BufferSlice> operands_of(const Plan& plan, const Slices& slices) {
  std::vector<BufferSlice> operands;
  operands.reserve(plan.operands.size());
  for (const Operand& operand : plan.operands) {
    operands.push_back(operand.begin == operand.end ? BufferSlice()
                                                    : vulkan(slices.at(operand.name)));
  }
  return operands;
}

Call call_of(const Plan& plan) {
  Call call{.variant = plan.variant, .scratch = plan.scratch};
  call.record = [plan](Commands& commands, const Slices& slices,
                       const std::optional<MemorySlice>& memory) {
    std::optional<Scratch> scratch;
    if (memory) {
      scratch = Scratch{vulkan(*memory).buffer, memory->byte_offset / sizeof(float), plan.scratch};
    }
    vulkan(commands).record(plan, operands_of(plan, slices), scratch);
  };
  if (plan.preparation.empty()) return call;
  call.prepared_bytes = std::ranges::find(plan.operands, "prepared", &Operand::name)->end;
  call.record_preparation = [plan](Commands& commands, const Slices& slices) {
    vulkan(commands).prepare(plan, operands_of(plan, slices));
  };
  return call;
}

}  // namespace

Program library_program(const Device& device, const Operation& operation, KernelOptions how) {
  how.known_answers = false;
  const Compiler compiler = device.compiler();
  how.variant = compiler.compile(operation.library_problem(), how).plan().variant;
  return [compiler, how](const Operation& asked) {
    return call_of(compiler.compile(asked.library_problem(), how).plan());
  };
}

}  // namespace onegpu::app
