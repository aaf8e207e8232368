#include "run/spirv_module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <span>

#include "model/case.hpp"

namespace onegpu::app {
namespace {

// Numbers of the SPIR-V specification.
constexpr std::uint32_t magic = 0x07230203;
constexpr std::size_t header_words = 5;
enum Op : std::uint32_t {
  entry_point = 15,
  execution_mode = 16,
  constant = 43,
  constant_composite = 44,
  spec_constant = 50,
  spec_constant_composite = 51,
  function_end = 56,
  variable = 59,
  decorate = 71,
  execution_mode_id = 331,
};
enum Decoration : std::uint32_t {
  spec_id = 1,
  buffer_block = 3,
  built_in = 11,
  binding = 33,
  descriptor_set = 34
};
enum StorageClass : std::uint32_t { uniform = 2, storage_buffer = 12 };
constexpr std::uint32_t compute_model = 5;
constexpr std::uint32_t local_size = 17;
constexpr std::uint32_t local_size_id = 38;
constexpr std::uint32_t workgroup_size = 25;
constexpr std::uint32_t main_as_word = 0x6e69616d;

/// The operands of an instruction, with zeros for those that it lacks.
using Operands = std::array<std::uint32_t, 5>;

class Instructions {
 public:
  explicit Instructions(std::span<const std::uint32_t> code) {
    std::uint32_t opcode = 0;
    for (code = code.subspan(header_words); !code.empty();) {
      const std::size_t length = code[0] >> 16;
      opcode = code[0] & 0xffff;
      if (length == 0 || length > code.size()) throw InputError("it is damaged or cut short");
      Operands operands{};
      std::copy_n(code.begin() + 1, std::min(length - 1, operands.size()), operands.begin());
      by_opcode_[opcode].push_back(operands);
      code = code.subspan(length);
    }
    if (opcode != function_end) throw InputError("it is damaged or cut short");
  }

  /// The last instruction that `fits`, if any does.
  template <typename Fits>
  [[nodiscard]] const Operands* find(std::initializer_list<Op> opcodes, Fits fits) const {
    const Operands* found = nullptr;
    for (const Op opcode : opcodes) {
      if (!by_opcode_.contains(opcode)) continue;
      for (const Operands& operands : by_opcode_.at(opcode))
        found = fits(operands) ? &operands : found;
    }
    return found;
  }

  [[nodiscard]] const Operands* decoration(Decoration kind, std::uint32_t value) const {
    return find({decorate}, [=](const Operands& o) { return o[1] == kind && o[2] == value; });
  }

  [[nodiscard]] const Operands& result(std::initializer_list<Op> opcodes, std::uint32_t id) const {
    const Operands* found = find(opcodes, [=](const Operands& o) { return o[1] == id; });
    if (found == nullptr) throw InputError("its workgroup and tile sizes must be plain numbers");
    return *found;
  }

  [[nodiscard]] std::uint64_t number(std::uint32_t id) const {
    return result({constant, spec_constant}, id)[2];
  }

 private:
  std::map<std::uint32_t, std::vector<Operands>> by_opcode_;
};

std::array<std::uint64_t, 3> workgroup_of(const Instructions& all) {
  const Operands* entry = all.find({entry_point}, [](const Operands& o) {
    return o[0] == compute_model && o[2] == main_as_word && o[3] == 0;
  });
  if (entry == nullptr) throw InputError("it has no compute entry point named main");
  const auto numbers = [&](const Operands& o) {
    return std::array{all.number(o[2]), all.number(o[3]), all.number(o[4])};
  };
  if (const Operands* size = all.decoration(built_in, workgroup_size)) {
    return numbers(all.result({constant_composite, spec_constant_composite}, (*size)[0]));
  }
  const Operands* mode = all.find({execution_mode, execution_mode_id}, [&](const Operands& o) {
    return o[0] == (*entry)[1] && (o[1] == local_size || o[1] == local_size_id);
  });
  if (mode == nullptr) throw InputError("it declares no workgroup size");
  if ((*mode)[1] == local_size_id) return numbers(*mode);
  return {(*mode)[2], (*mode)[3], (*mode)[4]};
}

void check_bindings(const Instructions& all, std::size_t bindings) {
  // Before SPIR-V 1.3, a storage buffer is a uniform with this decoration.
  const bool old_style = all.decoration(buffer_block, 0) != nullptr;
  const Operands* foreign = all.find({decorate}, [&](const Operands& o) {
    if (o[1] == descriptor_set) return o[2] != 0;
    if (o[1] != binding) return false;
    const Operands* buffer = all.find({variable}, [&](const Operands& v) {
      return v[1] == o[0] && (v[2] == storage_buffer || (old_style && v[2] == uniform));
    });
    return o[2] >= bindings || buffer == nullptr;
  });
  if (foreign == nullptr) return;
  throw InputError(fmt::format(
      "its {} {} cannot be served: this operation has the storage buffers 0 to {} of set 0",
      (*foreign)[1] == binding ? "binding" : "set", (*foreign)[2], bindings - 1));
}

}  // namespace

SpirvModule parse_spirv(std::string_view bytes, std::size_t bindings) {
  SpirvModule module{std::vector<std::uint32_t>(bytes.size() / 4)};
  if (module.code.size() > header_words)
    std::memcpy(module.code.data(), bytes.data(), module.code.size() * 4);
  if (module.code.empty() || module.code[0] != magic) throw InputError("it is not a SPIR-V module");
  const Instructions all(module.code);
  check_bindings(all, bindings);
  module.tile = module.workgroup = workgroup_of(all);
  for (const std::uint32_t axis : {0U, 1U}) {
    if (const Operands* declared = all.decoration(spec_id, tile_constant_id + axis)) {
      module.tile.at(axis) = all.number((*declared)[0]);
    }
  }
  if (std::ranges::count(module.workgroup, 0) + std::ranges::count(module.tile, 0) > 0) {
    throw InputError("its workgroup and tile sizes must be at least 1");
  }
  return module;
}

}  // namespace onegpu::app
