// Explains a wrong output.
#pragma once

#include <string>
#include <vector>

#include "verify/compare.hpp"
#include "verify/marks.hpp"

namespace onegpu::app {

Marks marks_of(const Evidence& evidence, const Findings& findings);

/// What is wrong, then where, as far as either can be told. `terms_are_right` says that the same
/// kernel has passed Pass::integers.
std::vector<Pattern> diagnose(const Evidence& evidence, const Rules& rules,
                              const Findings& findings, bool terms_are_right);

/// One line each, such as "c[3, 5]: expected 1.5, got 2 (allowed: 0.25)".
std::vector<std::string> first_wrong_elements(const Evidence& evidence, const Findings& findings);

}  // namespace onegpu::app
