// Follows a module's debug information, to say which line of the source an instruction is from.
#pragma once

#include <string>

#include "sanitizer/module.hpp"

namespace onegpu::app::sanitizer {

class SourceLines {
 public:
  /// The module must outlive it. `source` is what to call the module where it has no lines.
  SourceLines(const Module& module, std::string source);

  /// To be given each instruction of the functions in turn.
  void follow(const Instruction& instruction);
  /// As in "mine.comp:12".
  [[nodiscard]] const std::string& here() const { return here_; }

 private:
  void go_to(Id file, std::uint32_t line);

  const Module& module_;
  std::string source_, here_;
};

}  // namespace onegpu::app::sanitizer
