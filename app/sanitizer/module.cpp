#include "sanitizer/module.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace onegpu::app::sanitizer {
namespace {

constexpr std::size_t header_words = 5;
/// It brought storage buffers and subgroups, and took nothing away.
constexpr std::uint32_t least_version = 0x10300;
/// From here on, an entry point lists every variable that it uses, and not only its inputs.
constexpr std::uint32_t version_with_whole_interfaces = 0x10400;
constexpr const char* damaged = "a damaged module";

bool belongs_to_head(std::uint32_t opcode) {
  constexpr auto opcodes = std::to_array<std::uint32_t>(
      {spv::OpCapability, spv::OpExtension, spv::OpExtInstImport, spv::OpMemoryModel,
       spv::OpEntryPoint, spv::OpExecutionMode, spv::OpExecutionModeId, spv::OpString,
       spv::OpSource, spv::OpSourceContinued, spv::OpSourceExtension, spv::OpName,
       spv::OpMemberName, spv::OpModuleProcessed, spv::OpDecorate, spv::OpMemberDecorate,
       spv::OpDecorateId, spv::OpDecorateString, spv::OpMemberDecorateString});
  return std::ranges::count(opcodes, opcode) > 0;
}

bool is_execution_mode(const Instruction& instruction) {
  return instruction.opcode == spv::OpExecutionMode || instruction.opcode == spv::OpExecutionModeId;
}

Operands words_of(const std::string& text) {
  Operands words(text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    words[i / 4] |= std::uint32_t{static_cast<unsigned char>(text[i])} << (i % 4 * 8);
  }
  return words;
}

void add_once(Instructions& instructions, const Instruction& instruction) {
  if (std::ranges::count(instructions, instruction) == 0) instructions.push_back(instruction);
}

}  // namespace

std::uint32_t Instruction::operator[](std::size_t index) const {
  if (index >= operands.size()) throw NotFollowed(damaged);
  return operands[index];
}

std::string Instruction::text(std::size_t index) const {
  std::string letters;
  while (const auto letter =
             static_cast<char>((*this)[index + letters.size() / 4] >> (letters.size() % 4 * 8))) {
    letters += letter;
  }
  return letters;
}

Module::Module(std::span<const std::uint32_t> code, const std::string& entry_point) {
  if (code.size() < header_words) throw NotFollowed(damaged);
  header_.assign(code.begin(), code.begin() + header_words);
  header_[version] = std::max(header_[version], least_version);
  for (code = code.subspan(header_words); !code.empty();) {
    const std::size_t length = code[0] >> spv::WordCountShift;
    if (length == 0 || length > code.size()) throw NotFollowed(damaged);
    const auto operands = code.subspan(1, length - 1);
    const Instruction next{code[0] & spv::OpCodeMask, {operands.begin(), operands.end()}};
    code = code.subspan(length);
    if (next.opcode == spv::OpDecorationGroup) throw NotFollowed("groups of decorations");
    if (!functions.empty() || next.opcode == spv::OpFunction) {
      functions.push_back(next);
      // Only an instruction with a result starts with a type.
      if (length > 2 && types_.contains(next[0])) define(next[1], next);
    } else if (belongs_to_head(next.opcode)) {
      add_to_head(next, entry_point);
    } else {
      add_global(next);
    }
  }
  if (!entry_point_) throw NotFollowed(damaged);
}

void Module::define(Id id, const Instruction& instruction) {
  // An id beyond the bound would be given out again.
  if (id >= header_[bound] || !definitions_.emplace(id, instruction).second) {
    throw NotFollowed(damaged);
  }
}

void Module::add_to_head(const Instruction& instruction, const std::string& entry_point) {
  const Instruction& in = instruction;
  if (in.opcode == spv::OpCapability) return capabilities_.push_back(in);
  if (in.opcode == spv::OpExtension) return extensions_.push_back(in);
  if (in.opcode == spv::OpDecorate || in.opcode == spv::OpMemberDecorate) return annotate(in);
  if (is_execution_mode(in) && in[0] != entry_function()) return;
  if (in.opcode == spv::OpEntryPoint) {
    if (in[0] != spv::ExecutionModelGLCompute || in.text(2) != entry_point) return;
    entry_point_ = head_.size();
  }
  if (in.opcode == spv::OpMemoryModel) has_vulkan_memory_model_ = in[1] == spv::MemoryModelVulkan;
  if (in.opcode == spv::OpString || in.opcode == spv::OpExtInstImport) define(in[0], in);
  if (in.opcode == spv::OpName) names_[{in[0], whole}] = in.text(1);
  if (in.opcode == spv::OpMemberName) names_[{in[0], in[1]}] = in.text(2);
  head_.push_back(in);
}

void Module::add_global(const Instruction& instruction) {
  globals_.push_back(instruction);
  const std::uint32_t opcode = instruction.opcode;
  if (opcode == spv::OpLine || opcode == spv::OpNoLine || opcode == spv::OpTypeForwardPointer)
    return;
  const bool is_type = !types_.contains(instruction[0]);
  const Id id = instruction[is_type ? 0 : 1];
  define(id, instruction);
  if (is_type) types_.insert(id);
  Instruction without_id = instruction;
  without_id.operands.erase(without_id.operands.begin() + (is_type ? 0 : 1));
  if (is_type || opcode == spv::OpConstant) known_.try_emplace(std::move(without_id), id);
}

std::vector<std::uint32_t> Module::words() const {
  std::vector<std::uint32_t> code = header_;
  for (const Instructions* section :
       {&capabilities_, &extensions_, &head_, &globals_, &functions}) {
    for (const auto& [opcode, operands] : *section) {
      const auto length = static_cast<std::uint32_t>(operands.size() + 1);
      code.push_back(length << spv::WordCountShift | opcode);
      code.insert(code.end(), operands.begin(), operands.end());
    }
  }
  return code;
}

const Instruction* Module::find(Id id) const {
  const auto found = definitions_.find(id);
  return found == definitions_.end() ? nullptr : &found->second;
}

const Instruction& Module::definition(Id id) const {
  if (const Instruction* found = find(id)) return *found;
  throw NotFollowed(damaged);
}

std::optional<std::uint32_t> Module::storage_class(Id id) const {
  constexpr std::uint32_t untyped_pointer = 4417;  // OpTypeUntypedPointerKHR
  const Instruction* value = types_.contains(id) ? nullptr : find(id);
  if (value == nullptr || !types_.contains((*value)[0])) return {};
  const Instruction& type = type_of(id);
  if (type.opcode != spv::OpTypePointer && type.opcode != untyped_pointer) return {};
  return type[1];
}

std::optional<std::uint32_t> Module::decoration(Id id, spv::Decoration kind,
                                                std::uint32_t member) const {
  const auto found = decorations_.find({id, member, kind});
  if (found == decorations_.end()) return {};
  return found->second;
}

std::string Module::name(Id id, std::uint32_t member) const {
  const auto found = names_.find({id, member});
  return found == names_.end() ? "" : found->second;
}

std::optional<Id> Module::declared_built_in(spv::BuiltIn which) const {
  for (const auto& [key, value] : decorations_) {
    const auto [id, member, kind] = key;
    if (kind == spv::DecorationBuiltIn && value == static_cast<std::uint32_t>(which)) return id;
  }
  return {};
}

Id Module::type(spv::Op opcode, const Operands& operands) {
  const auto found = known_.find({opcode, operands});
  return found == known_.end() ? new_type(opcode, operands) : found->second;
}

Id Module::constant(Id type, std::uint32_t value) {
  const Instruction key{spv::OpConstant, {type, value}};
  if (!known_.contains(key)) add_global({spv::OpConstant, {type, new_id(), value}});
  return known_.at(key);
}

Id Module::built_in(spv::BuiltIn which, Id type) {
  if (!declared_built_in(which)) {
    const Id variable = new_variable(spv::StorageClassInput, type);
    annotate({spv::OpDecorate, {variable, spv::DecorationBuiltIn, which}});
  }
  const Id variable = *declared_built_in(which);
  add_to_interface(variable);
  return variable;
}

Id Module::new_type(spv::Op opcode, Operands operands) {
  const Id id = new_id();
  operands.insert(operands.begin(), id);
  add_global({opcode, std::move(operands)});
  return id;
}

Id Module::new_variable(spv::StorageClass storage, Id type) {
  const Id pointer = this->type(spv::OpTypePointer, {storage, type});
  const Id id = new_id();
  add_global({spv::OpVariable, {pointer, id, storage}});
  if (header_[version] >= version_with_whole_interfaces) add_to_interface(id);
  return id;
}

void Module::add_to_interface(Id variable) {
  Instruction& entry = head_[*entry_point_];
  const auto listed = std::span(entry.operands).subspan(2 + words_of(entry.text(2)).size());
  if (std::ranges::count(listed, variable) == 0) entry.operands.push_back(variable);
}

void Module::annotate(const Instruction& decoration) {
  head_.push_back(decoration);
  const bool of_member = decoration.opcode == spv::OpMemberDecorate;
  const std::size_t kind = of_member ? 2 : 1;
  decorations_[{decoration[0], of_member ? decoration[1] : whole, decoration[kind]}] =
      decoration.operands.size() > kind + 1 ? decoration[kind + 1] : 0;
}

void Module::require(spv::Capability capability) {
  add_once(capabilities_, {spv::OpCapability, {capability}});
}

void Module::require(const std::string& extension, std::uint32_t core_version) {
  if (header_[version] < core_version)
    add_once(extensions_, {spv::OpExtension, words_of(extension)});
}

Id Module::entry_function() const {
  if (!entry_point_) throw NotFollowed(damaged);
  return head_[*entry_point_][1];
}

void Module::replace_entry_function(Id function) {
  head_[*entry_point_].operands[1] = function;
  for (Instruction& instruction : head_) {
    if (is_execution_mode(instruction)) instruction.operands[0] = function;
  }
}

}  // namespace onegpu::app::sanitizer
