#include "sanitizer/subgroup_turns.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "sanitizer/code.hpp"

namespace onegpu::app::sanitizer {
namespace {

/// Whether each of those numbers is only ever compared with a variable.
bool are_turns(const Module& module, const std::set<Id>& numbers) {
  const auto is_number = [&](Id id) { return numbers.contains(id); };
  return std::ranges::all_of(module.functions, [&](const Instruction& use) {
    if (use.opcode == spv::OpLoad || use.opcode == spv::OpLine) return true;
    if (std::ranges::none_of(use.operands, is_number)) return true;
    if (use.opcode != spv::OpIEqual && use.opcode != spv::OpINotEqual) return false;
    const std::uint32_t other = module.definition(use[is_number(use[2]) ? 3 : 2]).opcode;
    return other == spv::OpLoad || other == spv::OpPhi;
  });
}

}  // namespace

bool reverse_subgroup_turns(Module& module) {
  const auto variable = module.declared_built_in(spv::BuiltInSubgroupId);
  const auto loads_it = [&](const Instruction& instruction) {
    return instruction.opcode == spv::OpLoad && instruction[2] == variable;
  };
  std::set<Id> numbers;
  for (const Instruction& instruction : module.functions) {
    if (loads_it(instruction)) numbers.insert(instruction[1]);
  }
  if (numbers.empty() || !are_turns(module, numbers)) return false;

  Instructions rewritten;
  Code code(module, rewritten);
  for (const Instruction& instruction : module.functions) {
    if (!loads_it(instruction)) {
      rewritten.push_back(instruction);
      continue;
    }
    const Word last = code.built_in(spv::BuiltInNumSubgroups) - code.constant(1);
    const Word own = code.built_in(spv::BuiltInSubgroupId);
    code.statement(spv::OpISub, {instruction[0], instruction[1], last.id, own.id});
  }
  module.functions = std::move(rewritten);
  return true;
}

}  // namespace onegpu::app::sanitizer
