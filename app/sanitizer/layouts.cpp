#include "sanitizer/layouts.hpp"

#include <algorithm>
#include <optional>

namespace onegpu::app::sanitizer {
namespace {

constexpr const char* unknown_size = "memory whose size the sanitizer cannot work out";

/// In a damaged module, a type or a constant can be a part of itself.
class Nesting {
 public:
  explicit Nesting(int& depth) : depth_(depth) {
    constexpr int deepest = 1000;
    if (depth_ == deepest) throw NotFollowed(unknown_size);
    ++depth_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;
  ~Nesting() { --depth_; }

 private:
  int& depth_;
};

std::optional<std::int64_t> binary(std::uint32_t opcode, std::uint32_t x, std::uint32_t y) {
  const std::int64_t a = static_cast<std::int32_t>(x);
  const std::int64_t b = static_cast<std::int32_t>(y);
  const bool divides = opcode >= spv::OpUDiv && opcode <= spv::OpSMod;
  if (divides && y == 0) return {};
  // clang-format off
  switch (opcode) {
    case spv::OpIAdd: return a + b;
    case spv::OpISub: return a - b;
    case spv::OpIMul: return a * b;
    case spv::OpUDiv: return x / y;
    case spv::OpSDiv: return a / b;
    case spv::OpUMod: return x % y;
    case spv::OpSRem: return a % b;
    case spv::OpSMod: return (a % b + b) % b;
    case spv::OpShiftLeftLogical: return x << y % 32;
    case spv::OpShiftRightLogical: return x >> y % 32;
    case spv::OpShiftRightArithmetic: return a >> y % 32;
    case spv::OpBitwiseAnd: case spv::OpLogicalAnd: return x & y;
    case spv::OpBitwiseOr: case spv::OpLogicalOr: return x | y;
    case spv::OpBitwiseXor: return x ^ y;
    case spv::OpIEqual: case spv::OpLogicalEqual: return x == y;
    case spv::OpINotEqual: case spv::OpLogicalNotEqual: return x != y;
    case spv::OpULessThan: return x < y;
    case spv::OpSLessThan: return a < b;
    case spv::OpUGreaterThan: return x > y;
    case spv::OpSGreaterThan: return a > b;
    case spv::OpULessThanEqual: return x <= y;
    case spv::OpSLessThanEqual: return a <= b;
    case spv::OpUGreaterThanEqual: return x >= y;
    case spv::OpSGreaterThanEqual: return a >= b;
    default: return {};
  }
  // clang-format on
}

}  // namespace

std::uint32_t Layouts::constant(Id id) const {
  const Nesting nesting(depth_);
  const Instruction& declared = module_.definition(id);
  const auto spec_id = module_.decoration(id, spv::DecorationSpecId);
  if (spec_id && specialization_.contains(*spec_id)) {
    const std::uint32_t word = specialization_.at(*spec_id);
    return declared.opcode == spv::OpSpecConstant ? word : std::min(word, 1U);
  }
  switch (declared.opcode) {
    case spv::OpConstant:
    case spv::OpSpecConstant:
      return declared[2];
    case spv::OpConstantTrue:
    case spv::OpSpecConstantTrue:
      return 1;
    case spv::OpConstantFalse:
    case spv::OpSpecConstantFalse:
    case spv::OpConstantNull:
      return 0;
    case spv::OpSpecConstantOp:
      return expression({declared[2], {declared.operands.begin() + 3, declared.operands.end()}});
    default:
      throw NotFollowed(unknown_size);
  }
}

std::uint32_t Layouts::expression(const Instruction& operation) const {
  switch (operation.opcode) {
    case spv::OpCompositeExtract: {
      const Instruction& parts = module_.definition(operation[0]);
      if (parts.opcode == spv::OpSpecConstantOp) throw NotFollowed(unknown_size);
      return constant(parts[2 + operation[1]]);
    }
    case spv::OpSelect:
      return constant(operation[constant(operation[0]) != 0 ? 1 : 2]);
    case spv::OpSNegate:
      return 0 - constant(operation[0]);
    case spv::OpNot:
      return ~constant(operation[0]);
    case spv::OpLogicalNot:
      return 1 - constant(operation[0]);
    default:
      if (operation.operands.size() != 2) throw NotFollowed(unknown_size);
      const auto value = binary(operation.opcode, constant(operation[0]), constant(operation[1]));
      if (!value) throw NotFollowed(unknown_size);
      return static_cast<std::uint32_t>(*value);
  }
}

std::uint32_t Layouts::size(Id type) const {
  const Nesting nesting(depth_);
  const Instruction& declared = module_.definition(type);
  switch (declared.opcode) {
    case spv::OpTypeBool:
      return 4;
    case spv::OpTypeInt:
    case spv::OpTypeFloat:
      return declared[1] / 8;
    case spv::OpTypePointer:
      return 8;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
    case spv::OpTypeArray:
      return (length(type) - 1) * stride(type) + size(declared[1]);
    case spv::OpTypeStruct: {
      std::uint32_t end = 0;
      for (std::uint32_t member = 0; member + 1 < declared.operands.size(); ++member) {
        end = std::max(end, offset(type, member) + size(declared[member + 1]));
      }
      return end;
    }
    default:
      throw NotFollowed(unknown_size);
  }
}

std::uint32_t Layouts::length(Id type) const {
  const Instruction& declared = module_.definition(type);
  return declared.opcode == spv::OpTypeArray ? constant(declared[2]) : declared[2];
}

std::uint32_t Layouts::stride(Id type) const {
  const auto declared = module_.decoration(type, spv::DecorationArrayStride);
  return declared ? *declared : size(module_.definition(type)[1]);
}

std::uint32_t Layouts::offset(Id structure, std::uint32_t member) const {
  if (const auto declared = module_.decoration(structure, spv::DecorationOffset, member)) {
    return *declared;
  }
  std::uint32_t packed = 0;
  for (std::uint32_t i = 0; i < member; ++i) packed += size(module_.definition(structure)[i + 1]);
  return packed;
}

}  // namespace onegpu::app::sanitizer
