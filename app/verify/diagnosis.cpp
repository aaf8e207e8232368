#include "verify/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>

#include "model/text.hpp"
#include "ops/input_rounding.hpp"
#include "verify/blocks.hpp"
#include "verify/location.hpp"
#include "verify/mistake_search.hpp"
#include "verify/output_mistakes.hpp"
#include "verify/right_parts.hpp"

namespace onegpu::app {
namespace {

std::optional<Pattern> poisoned(const Findings& findings, Clues clues) {
  if (!clues.output_is_written && 2 * findings.unwritten > findings.mismatches) {
    return Pattern{"never-written", fmt::format("the run left {} untouched",
                                                count_of(findings.unwritten, "element"))};
  }
  if (2 * findings.not_finite > findings.mismatches) {
    return Pattern{"not-finite",
                   "Inf or NaN where a number is right: something overflowed, or the kernel read "
                   "padding, a guard zone or its own output, which hold NaN"};
  }
  return {};
}

std::optional<Pattern> saturated(const Evidence& evidence, const Rules& rules,
                                 const Findings& findings) {
  std::vector<Sample> samples;
  for (const Block& block : blocks_with_errors(evidence.operation.extent(), findings)) {
    std::ranges::copy(Assumption(evidence).samples(block, rules.tolerance),
                      std::back_inserter(samples));
  }
  return stopped_at_limit(evidence.output, samples);
}

/// Where the wrong elements are, or else where the right ones are.
std::optional<Pattern> place_of(const Evidence& evidence, const Findings& findings) {
  const Tensor output = evidence.operation.output();
  const Marks marks = marks_of(evidence, findings);
  auto where = locate(by_pixel(marks, output.channels), output, evidence.operation.regions());
  if (where || output.channels == 1) return where;
  return right_positions(marks, output, marks.shape.size() - 1);
}

/// Nothing unless they explain all wrong elements, or all but those of one place.
std::optional<Diagnosis> known_mistakes(const Evidence& evidence, const Rules& rules,
                                        const Findings& findings) {
  const auto place_text = [&](const Findings& wrong) {
    return place_of(evidence, wrong).value_or(Pattern()).explanation;
  };
  // Many a slight mistake comes near to what is mere imprecision.
  const bool is_slight = findings.error_squares < 0x1p-14 * findings.expected_squares &&
                         std::isfinite(findings.max_error);
  const auto [mistakes, rest] =
      explain(evidence, rules, findings, {}, is_slight ? Locating() : place_text);
  if (mistakes.empty()) return {};
  Diagnosis diagnosis;
  for (const Hypothesis& mistake : mistakes) {
    diagnosis.patterns.push_back({mistake.pattern, mistake.explanation});
    if (!mistake.computed && !mistake.adjust) diagnosis.lasting.push_back(mistake);
  }
  if (!rest || rest->passed()) return diagnosis;
  // What was put in order has its elements in other places than the user's output.
  const bool is_moved = std::ranges::any_of(mistakes, [](const Hypothesis& mistake) {
    return mistake.put_in_order && mistake.pattern != "never-written" &&
           mistake.pattern != "not-finite";
  });
  std::optional<Pattern> where = is_moved ? std::nullopt : place_of(evidence, *rest);
  // That a part is right does not show that the mistakes were made in the rest.
  if (where && where->name == "partly-right") where.reset();
  if (!where && findings.mismatches >= 64 && 8 * rest->mismatches < findings.mismatches) {
    where = {"other-errors", "there are errors in " + count_of(rest->mismatches, "element")};
  }
  if (!where) return {};
  diagnosis.patterns.push_back({where->name, "apart from that, " + where->explanation});
  return diagnosis;
}

/// An output that was not written is no evidence of any mistake.
std::optional<Pattern> recognized(const Evidence& evidence, const Findings& findings, Pass pass) {
  constexpr std::size_t most_blocks = 4;
  if (findings.unwritten > 0) return {};
  Symptom symptom{pass, evidence.inputs, evidence.output, {findings.first.front().index}};
  const std::size_t step = findings.wrong_blocks.size() / most_blocks + 1;
  for (std::size_t i = 0; i < findings.wrong_blocks.size(); i += step) {
    const auto& [block, wrong] = findings.wrong_blocks[i];
    const auto last = static_cast<std::uint64_t>(wrong.rend() -
                                                 std::find(wrong.rbegin(), wrong.rend(), true) - 1);
    symptom.wrong.push_back(
        evidence.operation.extent().index(block, last / block.columns, last % block.columns));
  }
  const std::optional<Mistake> mistake = evidence.operation.recognize(symptom);
  if (!mistake) return {};
  return Pattern{mistake->pattern, mistake->explanation};
}

std::optional<Pattern> evident_mistake(const Evidence& evidence, const Rules& rules) {
  const auto reference = evidence.instead ? evidence.instead(evidence.inputs)
                                          : evidence.operation.reference(evidence.inputs);
  const std::optional<Mistake> mistake = evidence.operation.evident_mistake(
      evidence.inputs, evidence.output, *reference, rules.tolerance);
  if (!mistake) return {};
  return Pattern{mistake->pattern, mistake->explanation};
}

double relative_error(const Findings& findings) {
  return std::sqrt(findings.error_squares / findings.expected_squares);
}

std::optional<Pattern> imprecision(const Evidence& evidence, const Rules& rules,
                                   const Findings& findings, Clues clues) {
  if (!std::isfinite(findings.max_error)) return {};
  if (rules.tolerance == Tolerance::none) {
    const Rules fast{Tolerance::likely, false, rules.checkpoint};
    if (compare(evidence, fast, findings.blocks).passed()) {
      return Pattern{"rounded-differently",
                     "right within rounding, but not the textbook loop's bits: products were fused "
                     "with sums, or added in another order"};
    }
  }
  if (clues.pass == Pass::epilogue) return {};
  // Narrowing errs a little nearly everywhere. A few lost terms can have as small a mean error.
  const double relative = relative_error(findings);
  const bool widespread = findings.mismatches >= findings.checked / 16;
  if (clues.terms_are_right ? relative < 0x1p-4 : widespread && relative < 0x1p-7) {
    return Pattern{"precision-lost",
                   fmt::format("only about {:.0f} bits are right: inputs or sums were narrowed "
                               "(f16 and TF32 keep 11 bits, bf16 8)",
                               -std::log2(relative))};
  }
  return {};
}

Pattern lost_range(const Evidence& evidence, const Rules& rules, const Findings& findings) {
  const auto stops_at_largest_f16 = [](const WrongElement& element) {
    return std::abs(element.actual) == InputRounding::largest_f16;
  };
  std::string cause = "it is not, as when inputs or sums go through f16";
  if (std::ranges::any_of(findings.first, stops_at_largest_f16)) {
    cause = "sums stop at 65504, the largest f16";
  } else if (const auto stopped = saturated(evidence, rules, findings)) {
    cause = stopped->explanation;
  } else if (findings.not_finite > 0) {
    cause =
        "Inf or NaN came of an overflow: in f16, whose largest number is 65504, or in an "
        "activation's exponential";
  }
  return {"range-lost", fmt::format("it is right on numbers near 1, but here {}", cause)};
}

}  // namespace

Marks marks_of(const Evidence& evidence, const Findings& findings) {
  const Extent whole = evidence.operation.extent();
  Marks marks{evidence.output.shape(), std::vector<Mark>(whole.size())};
  for (const Block& block : findings.blocks) {
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      for (std::uint64_t j = 0; j < block.columns; ++j) {
        marks.elements[whole.index(block, i, j)] = Mark::right;
      }
    }
  }
  for (const auto& [block, wrong] : findings.wrong_blocks) {
    for (std::uint64_t at = 0; at < wrong.size(); ++at) {
      if (!wrong[at]) continue;
      marks.elements[whole.index(block, at / block.columns, at % block.columns)] = Mark::wrong;
    }
  }
  return marks;
}

Diagnosis diagnose(const Evidence& evidence, const Rules& rules, const Findings& findings,
                   Clues clues) {
  if (findings.mismatches == 0) return {};
  if (const auto mistake = recognized(evidence, findings, clues.pass)) return {{*mistake}};
  // Where its elements are wrong says more of that data than of the kernel.
  if (clues.pass == Pass::range) return {{lost_range(evidence, rules, findings)}};
  if (const auto evident = evident_mistake(evidence, rules)) return {{*evident}};
  if (auto known = known_mistakes(evidence, rules, findings)) return *known;
  std::optional<Pattern> what = poisoned(findings, clues);
  if (!what) what = saturated(evidence, rules, findings);
  std::optional<Pattern> where = place_of(evidence, findings);
  // Arithmetic that is merely imprecise keeps to no part of the output, though it spares a row or
  // a column whose terms are all zero.
  const bool nearly_everywhere = findings.mismatches > findings.checked / 8 * 7;
  if (!what && (!where || nearly_everywhere) && clues.pass != Pass::integers &&
      clues.pass != Pass::sparse && clues.pass != Pass::routing) {
    what = imprecision(evidence, rules, findings, clues);
    if (what) where.reset();
  }
  if (!what && clues.pass == Pass::epilogue) {
    what = Pattern{"wrong-epilogue",
                   fmt::format("the plain sums are right, but with the problem's own factors and "
                               "activation the output is off by {:.3g}%",
                               100 * relative_error(findings))};
  }
  Diagnosis diagnosis;
  if (what) diagnosis.patterns.push_back(*what);
  if (where) diagnosis.patterns.push_back(*where);
  return diagnosis;
}

void add_further_mistakes(const Evidence& evidence, const Rules& rules, const Findings& findings,
                          Diagnosis& diagnosis) {
  const auto [mistakes, rest] = explain(evidence, rules, findings, diagnosis.lasting);
  if (rest) return;
  for (const Hypothesis& mistake : mistakes) {
    if (std::ranges::count(diagnosis.patterns, mistake.pattern, &Pattern::name) > 0) continue;
    diagnosis.patterns.push_back(
        {mistake.pattern, "on the case's own data, " + mistake.explanation});
  }
}

std::vector<std::string> first_wrong_elements(const Evidence& evidence, const Findings& findings) {
  std::vector<std::string> lines;
  for (const WrongElement& element : findings.first) {
    lines.push_back(
        fmt::format("{}[{}]: expected {:.9g}, got {:.9g}", evidence.operation.output().name,
                    fmt::join(coordinates(evidence.output.shape(), element.index), ", "),
                    element.expected, element.actual));
    if (element.allowed > 0)
      lines.back() += fmt::format(" (allowed error {:.2g})", element.allowed);
  }
  return lines;
}

}  // namespace onegpu::app
