// oneDNN's benchdnn: what its batch files and its two descriptor syntaxes share.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "suite/foreign.hpp"

namespace onegpu::app::benchdnn {

/// One value of each option that is in force, by its canonical name, in lower case.
class Options {
 public:
  void set(const std::string& name, Word value) { values_[name] = std::move(value); }
  [[nodiscard]] Word get(std::string_view name, std::string_view otherwise = "") const;
  /// As in "--dt=f16 --mb=8 ".
  [[nodiscard]] std::string text() const;

 private:
  std::map<std::string, Word, std::less<>> values_;
};

/// Sets `dtype` from --dt. `output` is the type that our operation writes; empty for the input's.
void translate_types(const Options& options, std::string_view output, ImportedRow& row);

/// Sets `activation` from --attr-post-ops, and returns the factor of a `sum` before it, or "".
std::string translate_post_ops(const Options& options, ImportedRow& row);

/// `shape` is a descriptor in lower case, less its name. Both throw CannotRun and InputError.
void translate_conv(const Word& shape, const Options& options, ImportedRow& row);
void translate_matmul(const Word& shape, const Options& options, ImportedRow& row);

}  // namespace onegpu::app::benchdnn
