// The flags of another tool's command line, read by a table.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "import/row.hpp"

namespace onegpu::app {

struct ToolFlag {
  std::string_view name;  ///< The long form, less its dashes, as the tool spells it.
  char letter = 0;        ///< The short form, if there is one.
};

class ToolFlags {
 public:
  /// `place` stands for the flags that are absent.
  explicit ToolFlags(const Place& place) : place_(place) {}

  /// A flag with no value after it gets an empty one. Throws CannotRun for a word that is no
  /// `known` flag: a later release, or another writer to the log, may have put it there.
  void parse(std::span<const Word> words, std::span<const ToolFlag> known);
  /// Throws InputError if the flag has a value already.
  void set(const ToolFlag& flag, const Word& value, const Place& flag_place);
  void set_default(std::string_view name, const Word& value);

  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] Word word(std::string_view name, std::string_view otherwise) const;
  /// As foreign_size().
  [[nodiscard]] std::uint64_t size(std::string_view name, std::uint64_t otherwise) const;
  /// The one of `names` that the value spells; the first if the flag is absent.
  [[nodiscard]] std::string_view choice(std::string_view name,
                                        std::initializer_list<std::string_view> names) const;

 private:
  [[nodiscard]] const Word* find(std::string_view name) const;

  Place place_;
  std::vector<std::pair<std::string_view, Word>> values_;
};

/// The flag whose long form is `name` in any letter case. Throws CannotRun.
const ToolFlag& find_tool_flag(const Word& name, std::span<const ToolFlag> known);

}  // namespace onegpu::app
