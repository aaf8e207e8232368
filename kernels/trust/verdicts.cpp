#include "trust/verdicts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include "onegpu/detail/parallel.hpp"
#include "onegpu/trust.hpp"

namespace onegpu {
namespace trust {
namespace {

using SharedContext = std::shared_ptr<vk::Context>;

/// Not 0: RDNA3's matrix units are inexact even on small integers.
constexpr float tolerance = 0.25;

std::vector<float> output_of(const SharedContext& context, const Plan& plan,
                             const KnownAnswer& answer) {
  CommandList commands = vk::Access::commands(context);
  std::vector<BufferSlice> operands;
  Buffer output;
  for (const Operand& operand : plan.operands) {
    Buffer& buffer = operands.emplace_back().buffer;
    if (operand.written) {
      output = buffer = vk::Access::allocate(context, operand.end);
      commands.fill(buffer, ~0U);  // NaN in every type.
    } else if (const auto input = answer.inputs.find(operand.name); input != answer.inputs.end()) {
      buffer = vk::Access::allocate(context, input->second.size());
      buffer.write(input->second);
    }
  }
  commands.record(plan, operands);
  commands.submit();
  commands.wait();
  if (answer.output_type == DType::f32) return output.read<float>();
  std::vector<float> values;
  for (const std::uint16_t bits : output.read<std::uint16_t>()) {
    values.push_back(widen(answer.output_type, bits));
  }
  return values;
}

/// Empty if the device gives the answer.
std::string fault_in(const SharedContext& context, const Trial& trial) {
  const KnownAnswer answer = operation_info(trial.question).known_answers->solve(trial.question);
  std::vector<float> output;
  try {
    output = output_of(context, trial.plan, answer);
  } catch (const DeviceLost&) {
    throw;
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Error& error) {
    return error.what();
  }
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < answer.output.size(); ++i) {
    wrong += std::abs(output.at(i) - answer.output[i]) <= tolerance ? 0 : 1;
  }
  if (wrong == 0) return {};
  return std::to_string(wrong) + " of " + std::to_string(output.size()) + " outputs are wrong";
}

/// In the first arithmetic with weights of that type that the variant takes.
std::optional<Trial> any_trial(const OperationInfo& operation, const Capabilities& device,
                               const std::string& variant, DType weights) {
  // Some families run only with leave to narrow their inputs.
  for (const Narrowing narrowing :
       {Narrowing::none, Narrowing::tf32, Narrowing::f16, Narrowing::q8}) {
    for (const DType input : {is_block(weights) ? DType::f16 : weights, DType::f32}) {
      auto trial = trial_of(operation, device, variant, {input, weights, narrowing});
      if (trial || is_integer(weights)) return trial;
    }
  }
  return std::nullopt;
}

void check_operation(const SharedContext& context, const OperationInfo& operation,
                     std::vector<FamilyCheck>& checks) {
  const Capabilities& device = context->gpu().info().capabilities;
  std::set<std::pair<std::string, DType>> checked;
  std::vector<std::pair<FamilyCheck, Trial>> trials;
  for (const VariantInfo& variant : operation.variants(device)) {
    if (!variant.unavailable_reason.empty()) continue;
    for (const DType type :
         variant.needs_block_weights ? std::vector{DType::q8_0} : variant.dtypes) {
      // Without matrix units, the floating-point types share their arithmetic.
      const DType arithmetic = is_floating(type) && !variant.matrix_units ? DType::f32 : type;
      if (type == DType::u8 || checked.contains({variant.family, arithmetic})) continue;
      const auto trial = any_trial(operation, device, variant.name, type);
      if (!trial) continue;
      checked.emplace(variant.family, arithmetic);
      trials.push_back({{std::string(operation.name), variant.family, variant.name, type}, *trial});
    }
  }
  // Compiling is most of the work, and only that can be done side by side.
  parallel_for(trials.size(), [&](std::uint64_t i, unsigned /*worker*/) {
    try {
      context->pipelines().of(trials[i].second.plan.dispatches);
    } catch (const Error& error) {
      trials[i].first.fault = error.what();
    }
  });
  for (auto& [check, trial] : trials) {
    if (check.fault.empty()) check.fault = fault_in(context, trial);
    checks.push_back(check);
  }
}

}  // namespace

std::string Verdicts::fault_of(const Problem& problem, const VariantInfo& variant) {
  if (!variant.matrix_units) return {};
  const Arithmetic arithmetic = checked_arithmetic(problem);
  const std::tuple key(problem.index(), variant.family, arithmetic);
  const std::scoped_lock lock(mutex_);
  if (const auto known = faults_.find(key); known != faults_.end()) return known->second;
  return faults_.emplace(key, check(operation_info(problem), variant, arithmetic)).first->second;
}

std::string Verdicts::check(const OperationInfo& operation, const VariantInfo& variant,
                            const Arithmetic& arithmetic) const {
  const std::optional<Trial> trial = trial_of(operation, device_, variant.name, arithmetic);
  if (!trial) return "it has no known answer for these types";
  SharedContext context;
  try {
    context = checking_device_();
  } catch (const Error& error) {
    return std::string("it could not be checked, since ") + error.what();
  }
  const std::string fault = fault_in(context, *trial);
  return fault.empty() ? "" : "it failed its known answer, where " + fault;
}

}  // namespace trust

std::vector<FamilyCheck> check_families(const Device& device) {
  std::vector<FamilyCheck> checks;
  for (const OperationInfo& operation : operations()) {
    trust::check_operation(vk::Access::context(device), operation, checks);
  }
  return checks;
}

}  // namespace onegpu
