#include "verify/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "ops/input_rounding.hpp"
#include "verify/blocks.hpp"
#include "verify/location.hpp"

namespace onegpu::app {
namespace {

std::optional<Pattern> poisoned(const Findings& findings, Clues clues) {
  if (!clues.output_is_written && 2 * findings.unwritten > findings.mismatches) {
    return Pattern{"never-written", fmt::format("the run left {} untouched",
                                                counted(findings.unwritten, "element"))};
  }
  if (2 * findings.not_finite > findings.mismatches) {
    return Pattern{"not-finite",
                   "Inf or NaN where a number is right: something overflowed, or the kernel read "
                   "padding, a guard zone or its own output, which hold NaN"};
  }
  return {};
}

/// The first blocks are small, so that most mistakes are ruled out at little cost.
bool accounts_for(const Mistake& mistake, const Evidence& evidence, const Rules& rules,
                  const std::vector<Block>& first_blocks, const std::vector<Block>& blocks) {
  std::optional<Arrays> inputs;
  if (mistake.misread) mistake.misread(inputs.emplace(clone(evidence.inputs)));
  std::optional<Array> output;
  if (mistake.put_in_order) mistake.put_in_order(output.emplace(evidence.output.clone()));
  const Evidence assumed{evidence.operation, inputs ? *inputs : evidence.inputs,
                         output ? *output : evidence.output,
                         mistake.computed ? mistake.computed : evidence.instead};
  if (mistake.in_any_order && rules.tolerance == Tolerance::none) {
    const Rules fast{Tolerance::worst_case, false, rules.checkpoint};
    return compare(assumed, fast, blocks).passed() && !compare(evidence, fast, blocks).passed();
  }
  if (mistake.roughly) {
    const Findings left = compare(assumed, rules, blocks);
    return left.passed() || 4 * left.error_squares < compare(evidence, rules, blocks).error_squares;
  }
  return compare(assumed, rules, first_blocks).passed() && compare(assumed, rules, blocks).passed();
}

/// What each element of the block lacks of its right value.
std::vector<double> shortfalls_in(const Block& block, const Evidence& evidence) {
  Expected expected;
  evidence.operation.reference(evidence.inputs)->evaluate(block, Tolerance::worst_case, expected);
  const Extent whole = evidence.operation.extent();
  for (std::uint64_t at = 0; at < block.size(); ++at) {
    expected.values[at] -=
        evidence.output.exact(whole.index(block, at / block.columns, at % block.columns));
  }
  return std::move(expected.values);
}

std::optional<Pattern> known_mistake(const Evidence& evidence, const Rules& rules,
                                     const Findings& findings) {
  const Extent whole = evidence.operation.extent();
  std::vector<std::uint64_t> suspects;
  std::vector<Block> elements;
  for (const WrongElement& element : findings.first) {
    suspects.push_back(element.index);
    elements.push_back(whole.element_at(element.index));
  }
  const auto blocks = sample_blocks(whole, 0, 0, suspects);
  const auto first_fitting = [&](const std::vector<Mistake>& mistakes) -> std::optional<Pattern> {
    for (const Mistake& mistake : mistakes) {
      if (accounts_for(mistake, evidence, rules, elements, blocks)) {
        return Pattern{mistake.pattern, mistake.explanation};
      }
    }
    return {};
  };
  if (auto known = first_fitting(evidence.operation.mistakes())) return known;
  const Block& block = *std::ranges::max_element(blocks, {}, &Block::size);
  return first_fitting(
      evidence.operation.guessed_mistakes(evidence.inputs, block, shortfalls_in(block, evidence)));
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

Pattern lost_range(const Findings& findings) {
  const auto stops_at_largest_f16 = [](const WrongElement& element) {
    return std::abs(element.actual) == InputRounding::largest_f16;
  };
  std::string_view cause = "it is not, as when inputs or sums go through f16";
  if (std::ranges::any_of(findings.first, stops_at_largest_f16)) {
    cause = "sums stop at 65504, the largest f16";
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

std::vector<Pattern> diagnose(const Evidence& evidence, const Rules& rules,
                              const Findings& findings, Clues clues) {
  if (findings.mismatches == 0) return {};
  if (const auto mistake = recognized(evidence, findings, clues.pass)) return {*mistake};
  // Where its elements are wrong says more of that data than of the kernel.
  if (clues.pass == Pass::range) return {lost_range(findings)};
  if (const auto evident = evident_mistake(evidence, rules)) return {*evident};
  std::optional<Pattern> what = poisoned(findings, clues);
  // One element can fit a mistake by chance.
  if (!what && findings.mismatches > 1) {
    if (const auto mistake = known_mistake(evidence, rules, findings)) return {*mistake};
  }
  const Tensor output = evidence.operation.output();
  std::optional<Pattern> where = locate(by_pixel(marks_of(evidence, findings), output.channels),
                                        output, evidence.operation.regions());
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
  std::vector<Pattern> patterns;
  if (what) patterns.push_back(*what);
  if (where) patterns.push_back(*where);
  return patterns;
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
