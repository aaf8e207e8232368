#include "verify/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>

#include "verify/digest.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app {
namespace {

std::string summary_of(const Findings& findings, Pass pass, DType output) {
  constexpr std::array<std::string_view, pass_names.size()> data{
      "", " on inputs of +1 and -1", " on the precision probe", " on exact sums with the epilogue"};
  const std::string_view on = output == DType::u8 && pass == Pass::integers
                                  ? " on inputs of 0 and 255"
                                  : data.at(static_cast<std::size_t>(pass));
  if (findings.mismatches == 0) {
    return fmt::format("{} row and column checksums are wrong{}", findings.wrong_checksums, on);
  }
  return fmt::format("{} of {} checked elements are wrong{}", findings.mismatches, findings.checked,
                     on);
}

}  // namespace

Examiner::Examiner(const Operation& operation, const Case& the_case,
                   const ExaminationOptions& options)
    : operation_(operation),
      case_(the_case),
      options_(options),
      full_(checks_in_full(operation, the_case.verify, options.budget)) {
  verification_.method = full_ ? "full" : "sampled";
  if (!checking()) verification_.method = "off";
}

bool Examiner::failed() const {
  return failure_ || !faults_.empty() ||
         (repeats_.distinct() > 1 && case_.mode == Mode::deterministic);
}

Rules Examiner::rules(Tolerance tolerance) const {
  return {tolerance, options_.may_flush, options_.checkpoint, allowance_};
}

CheckScope Examiner::scope(Pass pass) const {
  return scope_of(pass, operation_, full_, case_.seed);
}

void Examiner::run_extra_passes(Subject& subject) {
  if (!checking()) return;
  const auto plain = operation_.plain();
  bool fixed_epilogue = false;
  for (const Pass pass : operation_.extra_passes(case_.mode)) {
    const bool as_plain = runs_plain(pass) && !fixed_epilogue;
    const Operation& asked = as_plain ? *plain : operation_;
    const Arrays inputs = make_inputs(asked, case_, pass);
    const Array output = subject.run(asked, inputs);
    verification_.passes.emplace_back(name(pass));
    const Evidence evidence{asked, inputs, output};
    const Tolerance tolerance = tolerance_of(pass, case_.mode);
    const Findings findings = inspect(evidence, tolerance, scope(pass));
    if (!findings.passed() && as_plain && has_fixed_epilogue(evidence, tolerance, scope(pass))) {
      fixed_epilogue = true;
      continue;
    }
    clues_.epilogue_is_wrong = !findings.passed() && pass == Pass::epilogue;
    record(evidence, pass, tolerance, findings);
    if (failure_) return;
    clues_.terms_are_right = clues_.terms_are_right || pass == Pass::integers;
  }
}

/// A user's shader need not read what it is told of the epilogue, if it has the problem's own.
bool Examiner::has_fixed_epilogue(const Evidence& plain, Tolerance tolerance,
                                  const CheckScope& scope) {
  if (case_.shader.empty()) return false;
  return std::ranges::any_of(operation_.fixed_epilogues(), [&](const OtherReference& fixed) {
    return inspect({plain.operation, plain.inputs, plain.output, fixed}, tolerance, scope).passed();
  });
}

void Examiner::judge_values(const Evidence& evidence, Tolerance tolerance) {
  values_tolerance_ = tolerance;
  verification_.digest = digest(evidence.output);
  verification_.input_digest = digest(evidence.inputs);
  if (!checking()) return;
  verification_.passes.emplace_back(name(Pass::values));
  const Findings findings = inspect(evidence, tolerance, scope(Pass::values));
  record(evidence, Pass::values, tolerance, findings);
  note_errors(findings);
  verification_.checked = findings.checked;
  verification_.flushed = findings.flushed;
  verification_.detectable_error = findings.largest_bound;
  if (!failure_ && !case_.error_map.empty()) marks_ = marks_of(evidence, findings);
}

void Examiner::judge_repeat(const Evidence& first, const std::optional<Array>& output) {
  if (!output) {
    // The calls that check the timing are not counted beyond the repeats that were asked for.
    if (repeats_.runs() < case_.repeat.value_or(2)) repeats_.add_same();
    return;
  }
  CheckScope part = scope(Pass::values);
  part.suspects = repeats_.add(first.output, *output);
  if (part.suspects.empty() || !checking() || failure_) return;
  const Evidence evidence{operation_, first.inputs, *output};
  const Findings findings = inspect(evidence, values_tolerance_, part);
  record(evidence, Pass::values, values_tolerance_, findings);
  note_errors(findings);
}

void Examiner::judge_sample(const Evidence& evidence, Tolerance tolerance,
                            std::vector<std::uint64_t> suspects, bool suspects_written) {
  clues_.output_is_written = suspects_written;
  CheckScope part = scope_of(Pass::epilogue, operation_, false, case_.seed);
  part.suspects = std::move(suspects);
  record(evidence, Pass::values, tolerance, inspect(evidence, tolerance, part));
}

Findings Examiner::inspect(const Evidence& evidence, Tolerance tolerance, const CheckScope& scope) {
  allowance_ = 0;
  Findings findings = check(evidence, rules(tolerance), scope);
  if (case_.bound == Bound::elementwise || tolerance == Tolerance::none) return findings;
  // Only now is the size of the output known.
  allowance_ = normwise_allowance(findings);
  return check(evidence, rules(tolerance), scope);
}

bool Examiner::passes_normwise(const Evidence& evidence, Tolerance tolerance,
                               const Findings& findings) const {
  if (case_.bound == Bound::normwise || tolerance == Tolerance::none) return false;
  Rules normwise = rules(tolerance);
  normwise.allowance = normwise_allowance(findings);
  return findings.wrong_checksums == 0 &&
         findings.max_error <= findings.largest_bound + normwise.allowance &&
         compare(evidence, normwise, findings.blocks).passed();
}

void Examiner::record(const Evidence& evidence, Pass pass, Tolerance tolerance,
                      const Findings& findings) {
  verification_.checksums = verification_.checksums || findings.checksummed;
  if (findings.passed()) return;
  note_errors(findings);
  // Small integers show a fault most clearly, but who brings data wants to hear of that data.
  if (failure_ && (pass != Pass::values || case_.inputs.empty())) return;
  failure_ = {std::max(findings.mismatches, std::uint64_t{1}),
              summary_of(findings, pass, evidence.output.element()),
              diagnose(evidence, rules(tolerance), findings, clues_),
              first_wrong_elements(evidence, findings)};
  if (passes_normwise(evidence, tolerance, findings)) {
    failure_->details.emplace_back(
        "this output passes with --bound normwise, which is meant for Winograd and FFT kernels");
  }
  if (!case_.error_map.empty()) marks_ = marks_of(evidence, findings);
}

void Examiner::note_errors(const Findings& findings) {
  Verification& v = verification_;
  v.max_error = std::max(v.max_error, findings.max_error);
  v.max_error_over_bound = std::max(v.max_error_over_bound, findings.max_error_over_bound);
  if (case_.mode == Mode::fast) {
    v.max_scaled_error = std::max(v.max_scaled_error.value_or(0), findings.max_scaled_error);
  }
}

Examination Examiner::finish(Array output) {
  Examination result{.lines = explanation()};
  if (!checking()) result.status = Status::unverified;
  if (failed()) {
    result.status = Status::failed;
    for (const Pattern& pattern : patterns()) verification_.patterns.push_back(pattern.name);
    // A stray write or a wrong checksum has no size, and the errors of the rest would mislead.
    if (verification_.max_error_over_bound <= 1) {
      verification_.max_error = std::numeric_limits<double>::infinity();
      verification_.max_error_over_bound = verification_.max_error;
    }
    verification_.max_scaled_error.reset();
  }
  verification_.mismatches = failure_ ? failure_->mismatches : 0;
  verification_.repeatable = repeats_.distinct() == 1;
  verification_.runs = repeats_.runs();
  verification_.distinct_outputs = repeats_.distinct();
  result.verification = verification_;
  if (!case_.save.empty()) result.output = std::move(output);
  if (!case_.error_map.empty()) {
    result.marks = failure_ || verification_.repeatable ? marks_ : repeats_.differences();
    if (result.marks && operation_.output().channels_last) {
      result.marks = channels_first(*result.marks);
    }
  }
  return result;
}

std::vector<Pattern> Examiner::patterns() const {
  std::vector<Pattern> all = faults_;
  if (repeats_.distinct() > 1) all.push_back(repeats_.pattern(operation_.output().name));
  if (failure_) all.insert(all.end(), failure_->patterns.begin(), failure_->patterns.end());
  return all;
}

std::vector<std::string> Examiner::explanation() const {
  std::vector<std::string> lines;
  if (failure_) lines.push_back(failure_->summary);
  for (const Pattern& pattern : patterns()) {
    std::string words = pattern.name;
    std::ranges::replace(words, '-', ' ');
    lines.push_back(fmt::format("{}: {}", words, pattern.explanation));
  }
  if (failure_) lines.insert(lines.end(), failure_->details.begin(), failure_->details.end());
  if (case_.repeat && repeats_.distinct() == 1) {
    lines.push_back(fmt::format("{} gave 1 distinct output", counted(repeats_.runs(), "run")));
  }
  if (verification_.flushed > 0) {
    lines.push_back(fmt::format("flushed subnormals explain the difference from the CPU in {}",
                                counted(verification_.flushed, "element")));
  }
  return lines;
}

}  // namespace onegpu::app
