#include "shader/spirv_reflection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <utility>

#include "model/case.hpp"

namespace onegpu::app {
namespace {

using Id = std::uint32_t;

constexpr std::size_t header_words = 5;
constexpr const char* damaged = "it is damaged or cut short";

struct Instruction {
  std::uint32_t opcode = spv::OpNop;
  std::span<const std::uint32_t> operands;

  std::uint32_t operator[](std::size_t index) const {
    if (index >= operands.size()) throw InputError(damaged);
    return operands[index];
  }

  /// The string that starts at an operand.
  [[nodiscard]] std::string text(std::size_t index) const {
    std::string letters;
    for (std::size_t i = 0;; ++i) {
      const auto letter = static_cast<char>((*this)[index + i / 4] >> (i % 4 * 8));
      if (letter == '\0') return letters;
      letters += letter;
    }
  }
};

/// The instructions of a module, to be looked up by what they declare.
class Declarations {
 public:
  explicit Declarations(std::span<const std::uint32_t> code) {
    std::uint32_t opcode = spv::OpNop;
    for (code = code.subspan(std::min(header_words, code.size())); !code.empty();) {
      const std::size_t length = code[0] >> spv::WordCountShift;
      if (length == 0 || length > code.size()) throw InputError(damaged);
      opcode = code[0] & spv::OpCodeMask;
      by_opcode_[opcode].push_back({opcode, code.subspan(1, length - 1)});
      code = code.subspan(length);
    }
    if (opcode != spv::OpFunctionEnd) throw InputError(damaged);
    for (const Instruction& decorate : all({spv::OpDecorate})) {
      decorations_[{decorate[0], decorate[1]}] = decorate.operands.size() > 2 ? decorate[2] : 0;
    }
  }

  [[nodiscard]] std::vector<Instruction> all(std::initializer_list<spv::Op> opcodes) const {
    std::vector<Instruction> found;
    for (const spv::Op opcode : opcodes) {
      const auto group = by_opcode_.find(opcode);
      if (group == by_opcode_.end()) continue;
      found.insert(found.end(), group->second.begin(), group->second.end());
    }
    return found;
  }

  /// A type has its id as its first operand.
  [[nodiscard]] std::optional<Instruction> type(spv::Op opcode, Id id) const {
    for (const Instruction& candidate : all({opcode})) {
      if (candidate[0] == id) return candidate;
    }
    return std::nullopt;
  }

  /// The decoration's value, or 0 for one that takes none.
  [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration kind) const {
    const auto found = decorations_.find({id, kind});
    return found == decorations_.end() ? std::nullopt : std::optional(found->second);
  }

 private:
  std::map<std::uint32_t, std::vector<Instruction>> by_opcode_;
  std::map<std::pair<Id, std::uint32_t>, std::uint32_t> decorations_;
};

/// The scalar constants after specialization, by the ids of their results.
using Constants = std::map<Id, SpirvConstant>;

Constants constants_of(const Declarations& module,
                       const std::map<std::uint32_t, std::uint32_t>& specialization) {
  using Kind = SpirvConstant::Kind;
  Constants constants;
  for (const Instruction& number : module.all({spv::OpConstant, spv::OpSpecConstant})) {
    const bool is_real = module.type(spv::OpTypeFloat, number[0]).has_value();
    constants[number[1]] = {is_real ? Kind::real : Kind::integer, number[2]};
  }
  for (const Instruction& flag : module.all({spv::OpSpecConstantTrue, spv::OpSpecConstantFalse})) {
    constants[flag[1]] = {Kind::boolean, flag.opcode == spv::OpSpecConstantTrue ? 1U : 0U};
  }
  for (auto& [id, constant] : constants) {
    const auto spec_id = module.decoration(id, spv::DecorationSpecId);
    if (spec_id && specialization.contains(*spec_id)) constant.word = specialization.at(*spec_id);
  }
  return constants;
}

Id compute_entry_point(const Declarations& module, std::string_view name) {
  for (const Instruction& entry : module.all({spv::OpEntryPoint})) {
    if (entry[0] == spv::ExecutionModelGLCompute && entry.text(2) == name) return entry[1];
  }
  throw InputError(fmt::format("it has no compute entry point named {}", name));
}

std::array<std::uint64_t, 3> workgroup_of(const Declarations& module, Id entry_point,
                                          const Constants& constants) {
  const auto size = [&](Id id) -> std::uint64_t {
    if (!constants.contains(id)) throw InputError("its workgroup sizes must be plain numbers");
    return constants.at(id).word;
  };
  // A constant that is marked as the workgroup size overrides the execution mode.
  for (const Instruction& vector :
       module.all({spv::OpConstantComposite, spv::OpSpecConstantComposite})) {
    if (module.decoration(vector[1], spv::DecorationBuiltIn) == spv::BuiltInWorkgroupSize) {
      return {size(vector[2]), size(vector[3]), size(vector[4])};
    }
  }
  for (const Instruction& mode : module.all({spv::OpExecutionMode, spv::OpExecutionModeId})) {
    if (mode[0] != entry_point) continue;
    if (mode[1] == spv::ExecutionModeLocalSize) return {mode[2], mode[3], mode[4]};
    if (mode[1] == spv::ExecutionModeLocalSizeId) {
      return {size(mode[2]), size(mode[3]), size(mode[4])};
    }
  }
  throw InputError("it declares no workgroup size");
}

SpirvBinding::Kind kind_of(const Declarations& module, const Instruction& variable, Id block) {
  using Kind = SpirvBinding::Kind;
  if (!module.type(spv::OpTypeStruct, block)) return Kind::other;  // An image, or an array.
  if (variable[2] == spv::StorageClassStorageBuffer) return Kind::storage_buffer;
  if (variable[2] != spv::StorageClassUniform) return Kind::other;
  // Before SPIR-V 1.3, a storage buffer is a uniform with this decoration.
  return module.decoration(block, spv::DecorationBufferBlock) ? Kind::storage_buffer
                                                              : Kind::uniform_block;
}

Id block_of(const Declarations& module, const Instruction& variable) {
  const auto pointer = module.type(spv::OpTypePointer, variable[0]);
  if (!pointer) throw InputError(damaged);
  return (*pointer)[2];
}

/// The instruction that says this of a block's member: its name, or a decoration.
std::optional<Instruction> about_member(const Declarations& module, Id block, std::uint32_t member,
                                        std::optional<spv::Decoration> decoration = {}) {
  for (const Instruction& said :
       module.all({decoration ? spv::OpMemberDecorate : spv::OpMemberName})) {
    if (said[0] == block && said[1] == member && (!decoration || said[2] == *decoration))
      return said;
  }
  return std::nullopt;
}

std::vector<SpirvMember> members_of(const Declarations& module, Id block) {
  const auto declared = module.type(spv::OpTypeStruct, block);
  std::vector<SpirvMember> members;
  for (std::uint32_t i = 0; declared && i + 1 < declared->operands.size(); ++i) {
    const Id type = (*declared)[i + 1];
    const auto name = about_member(module, block, i);
    const auto offset = about_member(module, block, i, spv::DecorationOffset);
    const auto integer = module.type(spv::OpTypeInt, type);
    const bool is_address = module.type(spv::OpTypePointer, type).has_value();
    members.push_back({.name = name ? name->text(2) : "unnamed",
                       .offset = offset ? (*offset)[3] : 0,
                       .bytes = is_address || (integer && (*integer)[1] == 64) ? 8U : 4U,
                       .is_real = module.type(spv::OpTypeFloat, type).has_value(),
                       .is_address = is_address});
  }
  return members;
}

SpirvBinding binding_of(const Declarations& module, const Instruction& variable,
                        std::uint32_t number) {
  const Id block = block_of(module, variable);
  SpirvBinding binding{
      .set = module.decoration(variable[1], spv::DecorationDescriptorSet).value_or(0),
      .number = number,
      .kind = kind_of(module, variable, block),
      .is_read_only = about_member(module, block, 0, spv::DecorationNonWritable).has_value(),
      .members = members_of(module, block)};
  for (const Instruction& name : module.all({spv::OpName})) {
    if (name[0] == variable[1]) binding.name = name.text(1);
  }
  if (binding.name.empty() && !binding.members.empty()) binding.name = binding.members[0].name;
  return binding;
}

/// A shader may declare a binding several times, to see one buffer as several types.
void add_binding(const SpirvBinding& binding, std::vector<SpirvBinding>& bindings) {
  const auto earlier = std::ranges::find_if(bindings, [&](const SpirvBinding& other) {
    return other.set == binding.set && other.number == binding.number;
  });
  if (earlier == bindings.end()) return bindings.push_back(binding);
  if (earlier->kind == binding.kind) return;
  throw InputError(fmt::format("it declares binding {} of set {} as two kinds of resource",
                               binding.number, binding.set));
}

}  // namespace

std::vector<std::uint32_t> spirv_words(std::string_view bytes) {
  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  if (words.size() > header_words) {
    std::memcpy(words.data(), bytes.data(), words.size() * sizeof(std::uint32_t));
  }
  if (words.empty() || words[0] != spv::MagicNumber) throw InputError("it is not a SPIR-V module");
  return words;
}

SpirvInterface reflect(std::span<const std::uint32_t> code, std::string_view entry_point,
                       const std::map<std::uint32_t, std::uint32_t>& specialization) {
  const Declarations module(code);
  const Constants constants = constants_of(module, specialization);
  SpirvInterface found{
      .workgroup = workgroup_of(module, compute_entry_point(module, entry_point), constants)};
  for (const auto& [id, constant] : constants) {
    if (const auto spec_id = module.decoration(id, spv::DecorationSpecId)) {
      found.constants[*spec_id] = constant;
    }
  }
  for (const Instruction& variable : module.all({spv::OpVariable})) {
    if (variable[2] == spv::StorageClassPushConstant) {
      found.has_push_constants = true;
      found.push = members_of(module, block_of(module, variable));
    }
    if (const auto number = module.decoration(variable[1], spv::DecorationBinding)) {
      add_binding(binding_of(module, variable, *number), found.bindings);
    }
  }
  return found;
}

}  // namespace onegpu::app
