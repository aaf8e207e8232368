// Writes SPIR-V as C++ expressions: `a + b < c` appends an addition and a comparison.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "sanitizer/module.hpp"

namespace onegpu::app::sanitizer {

class Code;

/// A boolean of the shader. Its && and || evaluate both sides.
struct Flag {
  Code* code;
  Id id;

  Flag operator&&(Flag other) const;
  Flag operator||(Flag other) const;
  Flag operator!() const;
};

/// A 32-bit unsigned integer of the shader.
struct Word {
  Code* code;
  Id id;

  Word operator+(Word other) const;
  Word operator-(Word other) const;
  Word operator*(Word other) const;
  Word operator&(Word other) const;
  Word operator|(Word other) const;
  Word operator<<(std::uint32_t bits) const;
  [[nodiscard]] Flag below(Word other) const;
  [[nodiscard]] Flag equals(Word other) const;
};

/// A signed 64-bit integer, which needs no capability.
struct Wide {
  Word low, high;

  Wide operator+(Wide other) const;
};

class Code {
 public:
  /// Both must outlive it.
  Code(Module& module, Instructions& written);

  [[nodiscard]] Module& module() const { return module_; }
  [[nodiscard]] Id word_type() const { return word_type_; }
  [[nodiscard]] Id flag_type() const { return flag_type_; }
  Id vector_type(std::uint32_t words) {
    return module_.type(spv::OpTypeVector, {word_type_, words});
  }

  void statement(spv::Op opcode, Operands operands = {});
  /// An instruction with a result.
  Id value(spv::Op opcode, Id type, Operands operands);
  Word word(spv::Op opcode, Operands operands);
  Flag flag(spv::Op opcode, Operands operands);

  Word constant(std::uint32_t number) { return {this, module_.constant(word_type_, number)}; }
  Flag always() { return constant(0).equals(constant(0)); }
  /// A scalar integer of any type. A narrower one is taken as signed, as an index is.
  Word as_word(Id integer, Id type);
  /// Of two signed integers.
  Wide product(Word a, Word b);
  Word select(Flag condition, Word if_true, Word if_false);
  Id vector(std::initializer_list<Word> words);
  Word load(Id pointer) { return word(spv::OpLoad, {pointer}); }
  void store(Id pointer, Word word) { statement(spv::OpStore, {pointer, word.id}); }
  /// A built-in input that is one integer, or one of a vector of three.
  Word built_in(spv::BuiltIn which);
  Word built_in(spv::BuiltIn which, std::uint32_t axis);

  // These three start blocks, so they cannot stand among a user's instructions.
  void when(Flag condition, const std::function<void()>& then);
  /// Runs `turn` until it gives false.
  void repeat(const std::function<Flag()>& turn);
  /// `body` gets the parameters, and ends in a return.
  void function(Id id, Id result_type, const Operands& parameter_types,
                const std::function<void(std::span<const Id>)>& body);

 private:
  Module& module_;
  Instructions& written_;
  Id word_type_, flag_type_, pair_type_;
};

}  // namespace onegpu::app::sanitizer
