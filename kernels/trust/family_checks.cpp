#include "trust/family_checks.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <utility>

#include "core/on_all_cores.hpp"
#include "trust/known_answers.hpp"
#include "trust/spills.hpp"

namespace onegpu {
namespace trust {
namespace {

/// Not 0: RDNA3's matrix units are inexact even on small integers.
constexpr float tolerance = 0.25;

struct CheckedOperation {
  const char* name;
  std::vector<VariantInfo> (*variants)(const Capabilities&);
  AnswerFinder answer;
};

constexpr CheckedOperation gemm{"gemm", gemm_variants, gemm_answer};
constexpr CheckedOperation conv{"conv", conv_variants, conv_answer};
constexpr CheckedOperation filter{"filter", filter_variants, filter_answer};

std::vector<float> output_of(const SharedContext& context, const KnownAnswer& answer) {
  CommandList commands = vk::Access::commands(context);
  std::vector<BufferSlice> operands;
  Buffer output;
  for (const Operand& operand : answer.plan.operands) {
    Buffer& buffer = operands.emplace_back().buffer;
    if (operand.written) {
      output = buffer = vk::Access::allocate(context, operand.end);
      commands.fill(buffer, ~0U);  // NaN in every type.
    } else if (const auto input = answer.inputs.find(operand.name); input != answer.inputs.end()) {
      buffer = vk::Access::allocate(context, input->second.size());
      buffer.write(input->second);
    }
  }
  commands.record(answer.plan, operands);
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
std::string fault_in(const SharedContext& context, const KnownAnswer& answer) {
  std::vector<float> output;
  try {
    output = output_of(context, answer);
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

const Capabilities& capabilities_of(const SharedContext& context) {
  return context->gpu().info().capabilities;
}

bool is_trusted(const SharedContext& context, const CheckedOperation& operation,
                const VariantInfo& variant, DType type) {
  const std::string key =
      std::string(operation.name) + "/" + variant.family + "/" + std::string(name(type));
  auto& verdicts = context->trusted_families();
  if (const auto known = verdicts.find(key); known != verdicts.end()) return known->second;
  const auto answer = operation.answer(capabilities_of(context), variant.name, type);
  const bool trusted = !answer || fault_in(context, *answer).empty();
  verdicts[key] = trusted;
  return trusted;
}

template <typename Problem>
Plan choose(const SharedContext& context, const CheckedOperation& operation, const Problem& problem,
            DType type, KernelOptions options) {
  const Capabilities& device = capabilities_of(context);
  const Planner planner = [&](const KernelOptions& tried) { return plan(problem, device, tried); };
  if (!options.variant.empty()) return planner(options);
  const std::vector<VariantInfo> variants = operation.variants(device);
  while (true) {
    Plan chosen = plan_without_spills(context->pipelines(), planner, options);
    const VariantInfo& variant = *std::ranges::find(variants, chosen.variant, &VariantInfo::name);
    if (!variant.matrix_units || is_trusted(context, operation, variant, representative(type))) {
      return chosen;
    }
    for (const VariantInfo& other : variants) {
      if (other.family == variant.family) options.avoided.push_back(other.name);
    }
  }
}

void check_operation(const SharedContext& context, const CheckedOperation& operation,
                     std::vector<FamilyCheck>& checks) {
  std::set<std::pair<std::string, DType>> checked;
  std::vector<std::pair<FamilyCheck, KnownAnswer>> questions;
  for (const VariantInfo& variant : operation.variants(capabilities_of(context))) {
    if (!variant.unavailable_reason.empty()) continue;
    for (const DType type :
         variant.needs_block_weights ? std::vector{DType::q8_0} : variant.dtypes) {
      // Without matrix units, the floating-point types share their arithmetic.
      const DType arithmetic = is_floating(type) && !variant.matrix_units ? DType::f32 : type;
      if (type != representative(type) || checked.contains({variant.family, arithmetic})) continue;
      const auto answer = operation.answer(capabilities_of(context), variant.name, type);
      if (!answer) continue;
      checked.emplace(variant.family, arithmetic);
      questions.push_back({{operation.name, variant.family, variant.name, type}, *answer});
    }
  }
  // Compiling is most of the work, and only that can be done side by side.
  on_all_cores(questions.size(), [&](std::size_t i) {
    try {
      context->pipelines().of(questions[i].second.plan.dispatches);
    } catch (const Error& error) {
      questions[i].first.fault = error.what();
    }
  });
  for (auto& [check, answer] : questions) {
    if (check.fault.empty()) check.fault = fault_in(context, answer);
    checks.push_back(check);
  }
}

}  // namespace

Plan trusted_plan(const SharedContext& context, const GemmProblem& problem,
                  const KernelOptions& options) {
  return choose(context, gemm, problem, problem.type_b(), options);
}

Plan trusted_plan(const SharedContext& context, const ConvProblem& problem,
                  const KernelOptions& options) {
  return choose(context, conv, problem, problem.type_w(), options);
}

Plan trusted_plan(const SharedContext& context, const FilterProblem& problem,
                  const KernelOptions& options) {
  return choose(context, filter, problem, DType::f32, options);
}

}  // namespace trust

std::vector<FamilyCheck> check_families(const Device& device) {
  std::vector<FamilyCheck> checks;
  for (const auto& operation : {trust::gemm, trust::conv, trust::filter}) {
    trust::check_operation(vk::Access::context(device), operation, checks);
  }
  return checks;
}

Plan trusted_plan(const Device& device, const GemmProblem& problem, const KernelOptions& options) {
  return trust::trusted_plan(vk::Access::context(device), problem, options);
}

Plan trusted_plan(const Device& device, const ConvProblem& problem, const KernelOptions& options) {
  return trust::trusted_plan(vk::Access::context(device), problem, options);
}

Plan trusted_plan(const Device& device, const FilterProblem& problem,
                  const KernelOptions& options) {
  return trust::trusted_plan(vk::Access::context(device), problem, options);
}

}  // namespace onegpu
