#include "kernels/shared_bytes.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "vulkan/modules.hpp"
#include "vulkan/spirv_words.hpp"

namespace onegpu::vk::test {
namespace {

using Id = std::uint32_t;

/// What a module declares before its functions. No size there is negative.
class Declarations {
 public:
  Declarations(std::span<const std::uint32_t> code, std::span<const std::uint32_t> constants) {
    for (auto rest = code.subspan(header_words); opcode_of(rest) != spv::OpFunction;) {
      const Instruction words = rest.first(rest.front() >> spv::WordCountShift);
      rest = rest.subspan(words.size());
      if (opcode_of(words) == spv::OpDecorate && words[2] == spv::DecorationSpecId) {
        if (words[3] < constants.size()) values_[words[1]] = constants[words[3]];
      } else {
        declare(words);
      }
    }
  }

  [[nodiscard]] std::uint64_t shared_bytes() const {
    std::uint64_t bytes = 0;
    for (const Id pointer : shared_) bytes += size_of(types_.at(pointer)[3]);
    return bytes;
  }

 private:
  void declare(Instruction words) {
    const spv::Op opcode = opcode_of(words);
    if (opcode >= spv::OpTypeVoid && opcode <= spv::OpTypePointer) types_[words[1]] = words;
    if (opcode == spv::OpConstant || opcode == spv::OpSpecConstant) {
      values_.try_emplace(words[2], words[3]);
    }
    if (opcode == spv::OpConstantFalse) values_[words[2]] = 0;
    if (opcode == spv::OpConstantTrue) values_[words[2]] = 1;
    if (opcode == spv::OpSpecConstantOp) expressions_[words[2]] = words.subspan(3);
    if (opcode == spv::OpVariable && words[3] == spv::StorageClassWorkgroup) {
      shared_.push_back(words[1]);
    }
  }

  [[nodiscard]] std::uint32_t value_of(Id id) const {
    if (values_.contains(id)) return values_.at(id);
    const Instruction words = expressions_.at(id);
    const std::uint32_t a = value_of(words[1]);
    if (words[0] == spv::OpSelect) return value_of(words[a != 0 ? 2 : 3]);
    const std::uint32_t b = value_of(words.back());
    // clang-format off
    switch (words[0]) {
      case spv::OpSNegate: return 0 - a;
      case spv::OpIAdd: return a + b;
      case spv::OpISub: return a - b;
      case spv::OpIMul: return a * b;
      case spv::OpUDiv: case spv::OpSDiv: return a / b;
      case spv::OpUMod: return a % b;
      case spv::OpBitwiseAnd: return a & b;
      case spv::OpBitwiseOr: return a | b;
      case spv::OpIEqual: return a == b ? 1 : 0;
      case spv::OpINotEqual: return a != b ? 1 : 0;
      case spv::OpULessThan: return a < b ? 1 : 0;
      case spv::OpULessThanEqual: return a <= b ? 1 : 0;
      case spv::OpUGreaterThan: return a > b ? 1 : 0;
      default: throw std::out_of_range("a size needs the opcode " + std::to_string(words[0]));
    }
    // clang-format on
  }

  [[nodiscard]] std::uint64_t size_of(Id type) const {
    const Instruction words = types_.at(type);
    switch (opcode_of(words)) {
      case spv::OpTypeBool:
        return 4;
      case spv::OpTypeInt:
      case spv::OpTypeFloat:
        return words[2] / 8;
      case spv::OpTypeVector:
        return size_of(words[2]) * words[3];
      case spv::OpTypeArray:
        return size_of(words[2]) * value_of(words[3]);
      case spv::OpTypeStruct: {
        std::uint64_t bytes = 0;
        for (const Id member : words.subspan(2)) bytes += size_of(member);
        return bytes;
      }
      default:
        throw std::out_of_range("a shared variable has a type of unknown size");
    }
  }

  std::map<Id, std::uint32_t> values_;
  std::map<Id, Instruction> expressions_, types_;
  std::vector<Id> shared_;  ///< The types of the variables, which are pointers.
};

}  // namespace

std::uint64_t shared_bytes(const Kernel& kernel) {
  return Declarations(module_words(kernel.shader), kernel.constants).shared_bytes();
}

}  // namespace onegpu::vk::test
