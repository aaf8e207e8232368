#include "sanitizer/memory_instruction.hpp"

namespace onegpu::app::sanitizer {
namespace {

// Of SPV_KHR_cooperative_matrix, which Debian 12's headers lack.
constexpr std::uint32_t matrix_load = 4457, matrix_store = 4458;
constexpr std::uint32_t row_major = 0, column_major = 1;

bool is_atomic_update(std::uint32_t opcode) {
  return (opcode >= spv::OpAtomicIIncrement && opcode <= spv::OpAtomicXor) ||
         opcode == spv::OpAtomicFAddEXT || opcode == spv::OpAtomicFMinEXT ||
         opcode == spv::OpAtomicFMaxEXT;
}

Word mixed(Code& code, Id vector, Id type) {
  const Instruction declared = code.module().definition(type);
  Word hash = code.constant(0);
  for (std::uint32_t i = 0; i < declared[2]; ++i) {
    const Id part = code.value(spv::OpCompositeExtract, declared[1], {vector, i});
    hash = hash * code.constant(0x9e3779b1) + hash_of(code, part, declared[1]);
  }
  return hash;
}

}  // namespace

std::optional<MemoryInstruction> as_memory_instruction(const Module& module,
                                                       const Instruction& instruction) {
  switch (instruction.opcode) {
    case spv::OpLoad:
      return {{Use::read, 2}};
    case spv::OpStore:
      return {{Use::write, 0}};
    case spv::OpAtomicLoad:
      return {{Use::read, 2, true}};
    case spv::OpAtomicStore:
      return {{Use::atomic_write, 0, true}};
    case spv::OpAtomicExchange:
    case spv::OpAtomicCompareExchange:
      return {{Use::atomic_write, 2, true}};
    case matrix_load:
      return {{Use::read, 2, false, instruction[0], 3}};
    case matrix_store:
      return {{Use::write, 0, false, module.definition(instruction[1])[0], 2}};
    default:
      if (is_atomic_update(instruction.opcode)) return {{Use::atomic_update, 2, true}};
      return {};
  }
}

MatrixLines lines_of_matrix(const Module& module, const Layouts& layouts, Id type, Id layout) {
  const Instruction& matrix = module.definition(type);
  const std::uint32_t order = layouts.constant(layout);
  if (layouts.constant(matrix[2]) != spv::ScopeSubgroup) {
    throw NotFollowed("a cooperative matrix of a whole workgroup");
  }
  if (order != row_major && order != column_major) {
    throw NotFollowed("a cooperative matrix in a blocked layout");
  }
  const std::uint32_t rows = layouts.constant(matrix[3]);
  const std::uint32_t columns = layouts.constant(matrix[4]);
  const std::uint32_t element = layouts.size(matrix[1]);
  return order == row_major ? MatrixLines{rows, columns * element}
                            : MatrixLines{columns, rows * element};
}

bool has_hash(const Module& module, Id type) {
  const auto is_scalar = [&](Id of) {
    const std::uint32_t opcode = module.definition(of).opcode;
    return opcode >= spv::OpTypeBool && opcode <= spv::OpTypeFloat;
  };
  const Instruction& declared = module.definition(type);
  if (declared.opcode != spv::OpTypeVector) return is_scalar(type);
  // Each component takes code, and a damaged module can declare millions.
  constexpr std::uint32_t most_components = 16;
  return is_scalar(declared[1]) && declared[2] <= most_components;
}

Word hash_of(Code& code, Id value, Id type) {
  Module& module = code.module();
  const Instruction& whole = module.definition(type);
  const bool is_vector = whole.opcode == spv::OpTypeVector;
  const Instruction& scalar = is_vector ? module.definition(whole[1]) : whole;
  const bool is_float = scalar.opcode == spv::OpTypeFloat;
  const bool is_number = is_float || scalar.opcode == spv::OpTypeInt;
  if (is_number && scalar[1] < 32) {
    // A shader may be able to store such numbers and to convert them, and nothing else.
    Id wide = is_float ? module.type(spv::OpTypeFloat, {32}) : code.word_type();
    if (is_vector) wide = module.type(spv::OpTypeVector, {wide, whole[2]});
    return hash_of(code, code.value(is_float ? spv::OpFConvert : spv::OpUConvert, wide, {value}),
                   wide);
  }
  if (is_vector) return mixed(code, value, type);
  if (scalar.opcode == spv::OpTypeBool) {
    return code.select({&code, value}, code.constant(1), code.constant(0));
  }
  if (type == code.word_type()) return {&code, value};
  if (scalar[1] == 32) return code.word(spv::OpBitcast, {value});
  return mixed(code, code.value(spv::OpBitcast, code.vector_type(2), {value}), code.vector_type(2));
}

}  // namespace onegpu::app::sanitizer
