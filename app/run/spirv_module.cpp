#include "run/spirv_module.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/case.hpp"
#include "run/spirv_reflection.hpp"

namespace onegpu::app {
namespace {

void require_served(const SpirvBinding& binding, std::size_t bindings) {
  const bool is_storage = binding.kind == SpirvBinding::Kind::storage_buffer;
  if (binding.set == 0 && binding.number < bindings && is_storage) return;
  throw InputError(fmt::format(
      "its {} {} cannot be served: this operation has the storage buffers 0 to {} of set 0",
      binding.set == 0 ? "binding" : "set", binding.set == 0 ? binding.number : binding.set,
      bindings - 1));
}

}  // namespace

SpirvModule parse_spirv(std::string_view bytes, std::size_t bindings) {
  SpirvModule module{spirv_words(bytes)};
  const SpirvInterface declared = reflect(module.code);
  for (const SpirvBinding& binding : declared.bindings) require_served(binding, bindings);
  module.tile = module.workgroup = declared.workgroup;
  for (const std::uint32_t axis : {0U, 1U}) {
    const auto constant = declared.constants.find(tile_constant_id + axis);
    if (constant != declared.constants.end()) module.tile.at(axis) = constant->second.word;
  }
  if (std::ranges::count(module.workgroup, 0) + std::ranges::count(module.tile, 0) > 0) {
    throw InputError("its workgroup and tile sizes must be at least 1");
  }
  return module;
}

}  // namespace onegpu::app
