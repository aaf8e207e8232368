#include "sanitizer/code.hpp"

#include <utility>

namespace onegpu::app::sanitizer {

Flag Flag::operator&&(Flag other) const { return code->flag(spv::OpLogicalAnd, {id, other.id}); }
Flag Flag::operator||(Flag other) const { return code->flag(spv::OpLogicalOr, {id, other.id}); }
Flag Flag::operator!() const { return code->flag(spv::OpLogicalNot, {id}); }

Word Word::operator+(Word other) const { return code->word(spv::OpIAdd, {id, other.id}); }
Word Word::operator-(Word other) const { return code->word(spv::OpISub, {id, other.id}); }
Word Word::operator*(Word other) const { return code->word(spv::OpIMul, {id, other.id}); }
Word Word::operator&(Word other) const { return code->word(spv::OpBitwiseAnd, {id, other.id}); }
Word Word::operator|(Word other) const { return code->word(spv::OpBitwiseOr, {id, other.id}); }
Word Word::operator<<(std::uint32_t bits) const {
  return code->word(spv::OpShiftLeftLogical, {id, code->constant(bits).id});
}
Flag Word::below(Word other) const { return code->flag(spv::OpULessThan, {id, other.id}); }
Flag Word::equals(Word other) const { return code->flag(spv::OpIEqual, {id, other.id}); }

Wide Wide::operator+(Wide other) const {
  Code& code = *low.code;
  const Word sum = low + other.low;
  return {sum, high + other.high + code.select(sum.below(low), code.constant(1), code.constant(0))};
}

Code::Code(Module& module, Instructions& written)
    : module_(module),
      written_(written),
      word_type_(module.type(spv::OpTypeInt, {32, 0})),
      flag_type_(module.type(spv::OpTypeBool)),
      pair_type_(module.new_type(spv::OpTypeStruct, {word_type_, word_type_})) {}

void Code::statement(spv::Op opcode, Operands operands) {
  written_.push_back({opcode, std::move(operands)});
}

Id Code::value(spv::Op opcode, Id type, Operands operands) {
  const Id id = module_.new_id();
  operands.insert(operands.begin(), {type, id});
  statement(opcode, std::move(operands));
  return id;
}

Word Code::word(spv::Op opcode, Operands operands) {
  return {this, value(opcode, word_type_, std::move(operands))};
}

Flag Code::flag(spv::Op opcode, Operands operands) {
  return {this, value(opcode, flag_type_, std::move(operands))};
}

Word Code::as_word(Id integer, Id type) {
  if (type == word_type_) return {this, integer};
  return word(module_.definition(type)[1] == 32 ? spv::OpBitcast : spv::OpSConvert, {integer});
}

Wide Code::product(Word a, Word b) {
  const Id both = value(spv::OpSMulExtended, pair_type_, {a.id, b.id});
  return {word(spv::OpCompositeExtract, {both, 0}), word(spv::OpCompositeExtract, {both, 1})};
}

Word Code::select(Flag condition, Word if_true, Word if_false) {
  return word(spv::OpSelect, {condition.id, if_true.id, if_false.id});
}

Id Code::vector(std::initializer_list<Word> words) {
  Operands parts;
  for (const Word part : words) parts.push_back(part.id);
  return value(spv::OpCompositeConstruct, vector_type(parts.size()), parts);
}

Word Code::built_in(spv::BuiltIn which) {
  const Id variable = module_.built_in(which, word_type_);
  const Id type = module_.type_of(variable)[2];
  return as_word(value(spv::OpLoad, type, {variable}), type);
}

Word Code::built_in(spv::BuiltIn which, std::uint32_t axis) {
  const Id variable = module_.built_in(which, vector_type(3));
  const Id all = module_.type_of(variable)[2];
  const Id one = module_.definition(all)[1];
  return as_word(value(spv::OpCompositeExtract, one, {value(spv::OpLoad, all, {variable}), axis}),
                 one);
}

void Code::when(Flag condition, const std::function<void()>& then) {
  const Id body = module_.new_id();
  const Id after = module_.new_id();
  statement(spv::OpSelectionMerge, {after, spv::SelectionControlMaskNone});
  statement(spv::OpBranchConditional, {condition.id, body, after});
  statement(spv::OpLabel, {body});
  then();
  statement(spv::OpBranch, {after});
  statement(spv::OpLabel, {after});
}

void Code::repeat(const std::function<Flag()>& turn) {
  const Id header = module_.new_id();
  const Id after = module_.new_id();
  statement(spv::OpBranch, {header});
  statement(spv::OpLabel, {header});
  const Flag again = turn();
  statement(spv::OpLoopMerge, {after, header, spv::LoopControlDontUnrollMask});
  statement(spv::OpBranchConditional, {again.id, header, after});
  statement(spv::OpLabel, {after});
}

void Code::function(Id id, Id result_type, const Operands& parameter_types,
                    const std::function<void(std::span<const Id>)>& body) {
  Operands signature = parameter_types;
  signature.insert(signature.begin(), result_type);
  statement(spv::OpFunction, {result_type, id, spv::FunctionControlMaskNone,
                              module_.type(spv::OpTypeFunction, signature)});
  Operands parameters;
  for (const Id type : parameter_types) {
    parameters.push_back(value(spv::OpFunctionParameter, type, {}));
  }
  statement(spv::OpLabel, {module_.new_id()});
  body(parameters);
  statement(spv::OpFunctionEnd);
}

}  // namespace onegpu::app::sanitizer
