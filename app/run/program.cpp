#include "run/program.hpp"

#include "onegpu/resources.hpp"

namespace onegpu::app {

Program library_program(const Device& compiler, const Operation& operation, KernelOptions how) {
  const Capabilities& device = compiler.capabilities();
  Plan chosen = plan_without_spills(
      compiler, [&](const KernelOptions& tried) { return operation.plan(device, tried); }, how);
  how.variant = chosen.variant;
  return [device, how, chosen = std::move(chosen), own = &operation](const Operation& asked) {
    const Plan plan = &asked == own ? chosen : asked.plan(device, how);
    const auto record = [plan](CommandList& commands, const Slices& slices,
                               const std::optional<Scratch>& scratch) {
      std::vector<BufferSlice> operands;
      for (const Operand& operand : plan.operands) {
        operands.push_back(operand.begin == operand.end ? BufferSlice() : slices.at(operand.name));
      }
      commands.record(plan, operands, scratch);
    };
    return Call{plan.variant, plan.scratch, record};
  };
}

}  // namespace onegpu::app
