// What a SPIR-V module asks of whoever dispatches it. The reflection libraries of Debian 12 reject
// any module with cooperative matrices, so this reads the few declarations that matter by itself.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace onegpu::app {

/// Of a block. Its name serves only for a draft manifest.
struct SpirvMember {
  std::string name;
  std::uint32_t offset = 0, bytes = 4;  ///< What is no scalar counts as one word.
  bool is_real = false, is_address = false;
};

struct SpirvBinding {
  enum class Kind { storage_buffer, uniform_block, other };
  std::uint32_t set = 0, number = 0;
  Kind kind = Kind::other;
  std::string name;  ///< Of the block's instance, or else of its first member.
  bool is_read_only = false;
  std::vector<SpirvMember> members;
};

struct SpirvConstant {
  enum class Kind { boolean, integer, real };
  Kind kind = Kind::integer;
  std::uint32_t word = 0;  ///< Its value after specialization; of a wider one, the low half.
};

struct SpirvInterface {
  std::array<std::uint64_t, 3> workgroup{};          ///< Its invocations along x, y and z.
  std::vector<SpirvBinding> bindings;                ///< Each once.
  std::map<std::uint32_t, SpirvConstant> constants;  ///< Specialization constants, by id.
  bool has_push_constants = false;
  std::vector<SpirvMember> push;
};

/// The words of a file. Throws InputError unless it starts as SPIR-V does.
std::vector<std::uint32_t> spirv_words(std::string_view bytes);

/// `specialization` gives constants other values, by id. Throws InputError unless the module is
/// whole and has a compute entry point of that name.
SpirvInterface reflect(std::span<const std::uint32_t> code, std::string_view entry_point = "main",
                       const std::map<std::uint32_t, std::uint32_t>& specialization = {});

}  // namespace onegpu::app
