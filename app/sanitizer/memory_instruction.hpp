// Which instructions read or write memory, and what their operands are.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "sanitizer/code.hpp"
#include "sanitizer/layouts.hpp"
#include "sanitizer/log.hpp"

namespace onegpu::app::sanitizer {

struct MemoryInstruction {
  Use use = Use::read;
  std::size_t pointer = 0;  ///< The place of that operand.
  bool is_atomic = false;
  /// Of a cooperative matrix: its type, and the place of the layout, which the stride follows.
  Id matrix_type = 0;
  std::size_t matrix_layout = 0;
};

std::optional<MemoryInstruction> as_memory_instruction(const Module& module,
                                                       const Instruction& instruction);

/// Of a cooperative matrix in memory.
struct MatrixLines {
  std::uint32_t count = 0, bytes = 0;
};

/// Throws NotFollowed.
MatrixLines lines_of_matrix(const Module& module, const Layouts& layouts, Id type, Id layout);

/// Whether it is a scalar or a vector.
bool has_hash(const Module& module, Id type);
/// A word that is the same for equal values.
Word hash_of(Code& code, Id value, Id type);

}  // namespace onegpu::app::sanitizer
