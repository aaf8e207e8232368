// Where a pointer of a module points. Each function throws NotFollowed if it cannot tell.
#pragma once

#include <optional>
#include <vector>

#include "sanitizer/log.hpp"
#include "sanitizer/module.hpp"

namespace onegpu::app::sanitizer {

/// A pointer as a variable or an address, and the indices from there.
struct Path {
  Id root = 0;
  std::vector<Id> indices;
};

Path path_of(const Module& module, Id pointer);

/// The type of what it points to.
Id pointee(const Module& module, Id pointer);

/// Nothing for memory that is the invocation's own, or constant.
std::optional<Space> space_of(const Module& module, Id pointer);

/// Whether any operand is a pointer of that class.
bool has_pointer(const Module& module, const Instruction& instruction, spv::StorageClass storage);

}  // namespace onegpu::app::sanitizer
