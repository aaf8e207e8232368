#include "vulkan/dead_calls.hpp"

#include <map>
#include <optional>
#include <set>

#include "vulkan/spirv_words.hpp"

namespace onegpu::vk {
namespace {

using Id = std::uint32_t;
/// Of the integers and booleans that are known.
using Values = std::map<Id, std::uint32_t>;

std::optional<bool> condition_of(spv::Op operation, std::uint32_t left, std::uint32_t right) {
  switch (operation) {
    case spv::OpIEqual:
      return left == right;
    case spv::OpINotEqual:
      return left != right;
    case spv::OpUGreaterThan:
      return left > right;
    case spv::OpUGreaterThanEqual:
      return left >= right;
    case spv::OpLogicalNot:
      return left == 0;
    case spv::OpLogicalAnd:
      return left != 0 && right != 0;
    case spv::OpLogicalOr:
      return left != 0 || right != 0;
    default:
      return std::nullopt;
  }
}

Values values_of(std::span<const Instruction> module, std::span<const std::uint32_t> constants) {
  Values values;
  for (const Instruction words : module) {
    const spv::Op opcode = opcode_of(words);
    if (opcode == spv::OpDecorate && words[2] == spv::DecorationSpecId) {
      if (words[3] < constants.size()) values[words[1]] = constants[words[3]];
    } else if (opcode == spv::OpConstant || opcode == spv::OpSpecConstant) {
      values.try_emplace(words[2], words[3]);
    } else if (opcode == spv::OpConstantTrue || opcode == spv::OpConstantFalse) {
      values[words[2]] = opcode == spv::OpConstantTrue ? 1 : 0;
    } else if (opcode == spv::OpSpecConstantOp && values.contains(words[4]) &&
               values.contains(words.back())) {
      const auto operation = static_cast<spv::Op>(words[3]);
      if (const auto holds = condition_of(operation, values[words[4]], values[words.back()])) {
        values[words[2]] = *holds ? 1 : 0;
      }
    }
  }
  return values;
}

/// The blocks to which an instruction may pass control.
std::vector<Id> targets_of(Instruction words, const Values& values) {
  if (opcode_of(words) == spv::OpBranch) return {words[1]};
  if (opcode_of(words) == spv::OpBranchConditional) {
    const auto known = values.find(words[1]);
    if (known == values.end()) return {words[2], words[3]};
    return {known->second != 0 ? words[2] : words[3]};
  }
  std::vector<Id> targets;
  if (opcode_of(words) == spv::OpSwitch) {
    for (std::size_t i = 2; i < words.size(); i += 2) targets.push_back(words[i]);
  }
  return targets;
}

/// Those that the start of their function leads to.
std::set<Id> reachable_blocks(std::span<const Instruction> module, const Values& values) {
  std::multimap<Id, Id> branches;
  std::vector<Id> waiting;
  Id block = 0;
  for (const Instruction words : module) {
    if (opcode_of(words) == spv::OpFunction) block = 0;
    if (opcode_of(words) == spv::OpLabel) {
      if (block == 0) waiting.push_back(words[1]);
      block = words[1];
    }
    for (const Id target : targets_of(words, values)) branches.emplace(block, target);
  }
  std::set<Id> reached;
  while (!waiting.empty()) {
    const Id next = waiting.back();
    waiting.pop_back();
    if (!reached.insert(next).second) continue;
    for (auto [branch, end] = branches.equal_range(next); branch != end; ++branch) {
      waiting.push_back(branch->second);
    }
  }
  return reached;
}

}  // namespace

Words without_dead_calls(std::span<const std::uint32_t> code,
                         std::span<const std::uint32_t> constants) {
  const std::vector<Instruction> module = instructions_of(code);
  const std::set<Id> reachable = reachable_blocks(module, values_of(module, constants));
  Words kept(code.begin(), code.begin() + header_words);
  Id void_type = 0;
  std::set<Id> pointer_types;  // Mesa refuses a module that reaches through an undefined pointer.
  bool is_dead = false;
  for (const Instruction words : module) {
    if (opcode_of(words) == spv::OpTypeVoid) void_type = words[1];
    if (opcode_of(words) == spv::OpTypePointer) pointer_types.insert(words[1]);
    if (opcode_of(words) == spv::OpLabel) is_dead = !reachable.contains(words[1]);
    if (!is_dead || opcode_of(words) != spv::OpFunctionCall || pointer_types.contains(words[1])) {
      kept.insert(kept.end(), words.begin(), words.end());
    } else if (words[1] != void_type) {
      // Other dead instructions still name its result.
      kept.insert(kept.end(), {first_word(spv::OpUndef, 3), words[1], words[2]});
    }
  }
  return kept;
}

}  // namespace onegpu::vk
