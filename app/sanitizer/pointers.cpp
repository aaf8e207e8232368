#include "sanitizer/pointers.hpp"

#include <algorithm>

namespace onegpu::app::sanitizer {

Path path_of(const Module& module, Id pointer) {
  const Instruction& made = module.definition(pointer);
  if (made.opcode != spv::OpAccessChain && made.opcode != spv::OpInBoundsAccessChain &&
      made.opcode != spv::OpCopyObject) {
    const bool is_address = module.type_of(pointer)[1] == spv::StorageClassPhysicalStorageBuffer;
    if (is_address || made.opcode == spv::OpVariable) return {pointer};
    throw NotFollowed("a pointer that is a parameter, or is chosen at run time");
  }
  Path path = path_of(module, made[2]);
  path.indices.insert(path.indices.end(), made.operands.begin() + 3, made.operands.end());
  return path;
}

Id pointee(const Module& module, Id pointer) {
  const Instruction& type = module.type_of(pointer);
  if (type.opcode != spv::OpTypePointer) throw NotFollowed("a pointer without a type");
  return type[2];
}

std::optional<Space> space_of(const Module& module, Id pointer) {
  const std::uint32_t storage = module.storage_class(pointer).value_or(spv::StorageClassFunction);
  if (storage == spv::StorageClassWorkgroup) return Space::shared;
  if (storage == spv::StorageClassStorageBuffer) return Space::binding;
  if (storage == spv::StorageClassPhysicalStorageBuffer) return Space::address;
  if (storage != spv::StorageClassUniform) return {};
  // Before SPIR-V 1.3, a storage buffer is a uniform with this decoration.
  const Id block = pointee(module, path_of(module, pointer).root);
  if (module.decoration(block, spv::DecorationBufferBlock)) return Space::binding;
  return {};
}

bool has_pointer(const Module& module, const Instruction& instruction, spv::StorageClass storage) {
  return std::ranges::any_of(instruction.operands, [&](Id operand) {
    return module.storage_class(operand) == static_cast<std::uint32_t>(storage);
  });
}

}  // namespace onegpu::app::sanitizer
