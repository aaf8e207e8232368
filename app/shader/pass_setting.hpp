// What the words of a manifest mean for one problem, whichever API its passes are for.
#pragma once

#include <string>
#include <vector>

#include "shader/compiler.hpp"
#include "shader/expression.hpp"
#include "shader/shader_plan.hpp"

namespace onegpu::app {

/// Its methods throw as UserShader::plan() does.
struct PassSetting {
  const Manifest& manifest;
  const Defines& defines;
  const Operation& operation;
  const Scope& scope;
  const std::map<std::string, ScratchBuffer>& scratch;

  [[nodiscard]] Compilation compilation_of(const ManifestPass& pass) const;
  [[nodiscard]] Sizes sizes_of(const std::vector<Word>& expressions) const;
  /// Unless the pass gives them, so many that their tiles cover the output.
  [[nodiscard]] Sizes groups_of(const ManifestPass& pass, const Sizes& tile) const;

  /// A negative number is in two's complement.
  [[nodiscard]] std::uint32_t integer_word(const Word& expression) const;
  [[nodiscard]] std::uint32_t real_word(const Word& expression) const;
  [[nodiscard]] Words words_of(const std::vector<Argument>& arguments) const;

  [[nodiscard]] std::string buffer_named(const Word& name) const;
  [[nodiscard]] std::uint64_t bytes_to_clear(const Word& buffer) const;
};

/// All that a manifest may bind, even those that this problem lacks.
std::vector<std::string> tensor_names(const Operation& operation);

bool is_tensor_of_some_problem(std::string_view name);

}  // namespace onegpu::app
