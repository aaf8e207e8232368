// Explains a wrong output.
#pragma once

#include <string>
#include <vector>

#include "verify/assumption.hpp"
#include "verify/compare.hpp"
#include "verify/marks.hpp"

namespace onegpu::app {

/// What other passes have shown of the same kernel.
struct Clues {
  Pass pass = Pass::values;      ///< That of the wrong output.
  bool terms_are_right = false;  ///< It has passed Pass::integers.
  /// So a wrong element that holds what it held before was given that value again.
  bool output_is_written = false;
};

Marks marks_of(const Evidence& evidence, const Findings& findings);

struct Diagnosis {
  std::vector<Pattern> patterns;  ///< What is wrong, then where, as far as either can be told.
  /// The mistakes among them that would be the same on other data. They refer to the operation.
  std::vector<Hypothesis> lasting;
};

Diagnosis diagnose(const Evidence& evidence, const Rules& rules, const Findings& findings,
                   Clues clues);

/// Adds the mistakes that the case's own data shows beyond those of an earlier pass, such as one in
/// the epilogue, which the first passes leave out.
void add_further_mistakes(const Evidence& evidence, const Rules& rules, const Findings& findings,
                          Diagnosis& diagnosis);

/// One line each, such as "c[3, 5]: expected 1.5, got 2 (allowed: 0.25)".
std::vector<std::string> first_wrong_elements(const Evidence& evidence, const Findings& findings);

}  // namespace onegpu::app
