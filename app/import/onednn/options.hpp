// benchdnn's options. A line of oneDNN's verbose log is read as these too.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "suite/source.hpp"

namespace onegpu::app::onednn {

enum class OptionKind { driver, translated, unsupported, ignored, unknown };

OptionKind kind_of_option(std::string_view canonical_name);

/// One value of each option that is in force, by its canonical name, in lower case.
class Options {
 public:
  void set(const std::string& name, Word value) { values_[name] = std::move(value); }
  [[nodiscard]] Word get(std::string_view name, std::string_view otherwise = "") const;
  /// As in "--dt=f16 --mb=8 ".
  [[nodiscard]] std::string text() const;
  /// Throws CannotRun if one of them is unsupported or unknown.
  void check_supported() const;

 private:
  std::map<std::string, Word, std::less<>> values_;
};

}  // namespace onegpu::app::onednn
