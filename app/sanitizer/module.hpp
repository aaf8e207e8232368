// A SPIR-V module that can be looked into and added to. It needs no grammar, so it also takes
// instructions that are newer than our headers.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <stdexcept>
#include <string>
#include <tuple>
#include <vector>

namespace onegpu::app::sanitizer {

/// The message is a noun for what the sanitizer cannot follow.
class NotFollowed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

using Id = std::uint32_t;
using Operands = std::vector<std::uint32_t>;

struct Instruction {
  std::uint32_t opcode = spv::OpNop;
  Operands operands;

  std::uint32_t operator[](std::size_t index) const;
  /// The string that starts at an operand.
  [[nodiscard]] std::string text(std::size_t index) const;
  auto operator<=>(const Instruction&) const = default;
};

using Instructions = std::vector<Instruction>;

class Module {
 public:
  /// It keeps only that entry point. Whatever finds the module damaged throws NotFollowed.
  Module(std::span<const std::uint32_t> code, const std::string& entry_point);
  [[nodiscard]] std::vector<std::uint32_t> words() const;

  /// Null for a label, and for what was added to a function.
  [[nodiscard]] const Instruction* find(Id id) const;
  [[nodiscard]] const Instruction& definition(Id id) const;
  [[nodiscard]] const Instruction& type_of(Id value) const {
    return definition(definition(value)[0]);
  }
  /// Nothing unless the id is that of a pointer.
  [[nodiscard]] std::optional<std::uint32_t> storage_class(Id id) const;
  /// The decoration's value, or 0 for one that takes none.
  [[nodiscard]] std::optional<std::uint32_t> decoration(Id id, spv::Decoration kind,
                                                        std::uint32_t member = whole) const;
  /// Empty if it has none.
  [[nodiscard]] std::string name(Id id, std::uint32_t member = whole) const;
  [[nodiscard]] bool has_vulkan_memory_model() const { return has_vulkan_memory_model_; }
  [[nodiscard]] std::optional<Id> declared_built_in(spv::BuiltIn which) const;

  Id new_id() { return header_[bound]++; }
  /// These three give what the module has already, if it does.
  Id type(spv::Op opcode, const Operands& operands = {});
  Id constant(Id type, std::uint32_t value);
  Id built_in(spv::BuiltIn which, Id type);
  /// An aggregate of its own, since another's decorations would come with it.
  Id new_type(spv::Op opcode, Operands operands);
  Id new_variable(spv::StorageClass storage, Id type);
  void annotate(const Instruction& decoration);
  void require(spv::Capability capability);
  /// For what became part of SPIR-V in that version.
  void require(const std::string& extension, std::uint32_t core_version);

  [[nodiscard]] Id entry_function() const;
  void replace_entry_function(Id function);

  Instructions functions;

 private:
  static constexpr std::uint32_t whole = ~0U;
  static constexpr std::size_t version = 1, bound = 3;  ///< Words of the header.

  void define(Id id, const Instruction& instruction);
  void add_to_head(const Instruction& instruction, const std::string& entry_point);
  void add_global(const Instruction& instruction);
  void add_to_interface(Id variable);

  Operands header_;
  Instructions head_;                       ///< From the capabilities to the decorations.
  Instructions globals_;                    ///< Types, constants and variables.
  std::optional<std::size_t> entry_point_;  ///< Its place in the head.
  Instructions capabilities_, extensions_;
  std::map<Id, Instruction> definitions_;
  std::set<Id> types_;
  std::map<Instruction, Id> known_;  ///< Types and constants, by all but their ids.
  std::map<std::tuple<Id, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;
  std::map<std::pair<Id, std::uint32_t>, std::string> names_;
  bool has_vulkan_memory_model_ = false;
};

}  // namespace onegpu::app::sanitizer
