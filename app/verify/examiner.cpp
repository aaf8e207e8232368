#include "verify/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <string_view>
#include <utility>

#include "model/text.hpp"
#include "verify/digest.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app {
namespace {

std::string summary_of(const Findings& findings, Pass pass, DType output) {
  const std::string_view data =
      output == DType::u8 && pass == Pass::integers ? "inputs of 0 and 255" : traits(pass).data;
  const std::string on = data.empty() ? "" : fmt::format(" on {}", data);
  if (findings.mismatches == 0) {
    return fmt::format("{} row and column checksums are wrong{}", findings.wrong_checksums, on);
  }
  return fmt::format("{} of {} checked elements are wrong{}", findings.mismatches, findings.checked,
                     on);
}

void add_once(std::vector<std::string>& names, std::string_view name) {
  if (std::ranges::count(names, name) == 0) names.emplace_back(name);
}

}  // namespace

Examiner::Examiner(const Operation& operation, const Case& the_case,
                   const ExaminationOptions& options)
    : operation_(operation),
      case_(the_case),
      options_(options),
      full_(checks_in_full(operation, the_case.verify, options.budget)),
      faults_(options.faults) {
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
  return scope_of(pass, operation_, full_, seed_of(pass, case_));
}

void Examiner::run_extra_passes(Subject& subject) {
  if (!checking()) return;
  plain_ = operation_.plain();
  for (const PassRun run : operation_.extra_passes(case_.mode)) {
    if (std::ranges::count(options_.missing_passes, run.pass) > 0) {
      add_once(verification_.blind_spots, name(run.pass));
      continue;
    }
    const Operation& asked = traits(run.pass).plain ? *plain_ : operation_;
    const Arrays inputs = make_inputs(asked, case_, run);
    const Array output = subject.run(asked, inputs);
    note_pass(run.pass);
    judge_pass({asked, inputs, output}, run.pass);
    if (failure_) return;
  }
}

void Examiner::note_pass(Pass pass) { add_once(verification_.passes, name(pass)); }

bool Examiner::passes(const Evidence& evidence, Pass pass, Tolerance tolerance) {
  return inspect(evidence, tolerance, scope(pass)).passed();
}

void Examiner::judge_pass(Evidence evidence, Pass pass) {
  if (pass == Pass::range && flushes_f16_subnormals(evidence)) {
    verification_.flushes_f16_subnormals = true;
    return;
  }
  const Tolerance tolerance = tolerance_of(pass, operation_, case_.mode);
  Findings findings = inspect(evidence, tolerance, scope(pass));
  if (traits(pass).plain && !case_.by<OurKernel>()) {
    allow_for_fixed_epilogue(pass, evidence, findings);
  }
  record(evidence, pass, tolerance, findings);
  clues_.terms_are_right = clues_.terms_are_right || (pass == Pass::integers && !failure_);
}

/// Someone else's kernel need not read what it is told of the epilogue, if it has the problem's
/// own. One that is also a little wrong is diagnosed by the reference that comes closest.
void Examiner::allow_for_fixed_epilogue(Pass pass, Evidence& evidence, Findings& findings) {
  for (const OtherReference& fixed : operation_.fixed_epilogues()) {
    if (findings.passed()) return;
    Findings tried = inspect({evidence.operation, evidence.inputs, evidence.output, fixed},
                             tolerance_of(pass, operation_, case_.mode), scope(pass));
    const bool is_close = 16 * tried.error_squares < tried.expected_squares;
    if (tried.passed() || (is_close && 4 * tried.error_squares < findings.error_squares)) {
      evidence.instead = fixed;
      findings = std::move(tried);
    }
  }
}

/// Some matrix units cannot do otherwise, so fast mode allows it.
bool Examiner::flushes_f16_subnormals(const Evidence& evidence) {
  const OtherReference flushing = operation_.flushing_reference();
  if (!flushing || case_.mode != Mode::fast) return false;
  const Evidence flushed{operation_, evidence.inputs, evidence.output, flushing};
  return !passes(evidence, Pass::range, Tolerance::probe) &&
         passes(flushed, Pass::range, Tolerance::probe);
}

void Examiner::judge_values(const Evidence& evidence, Tolerance tolerance) {
  values_tolerance_ = tolerance;
  verification_.digest = digest(evidence.output);
  verification_.input_digest = digest(evidence.inputs);
  if (!checking()) return;
  note_pass(Pass::values);
  const Findings findings = inspect(evidence, tolerance, scope(Pass::values));
  record(evidence, Pass::values, tolerance, findings);
  note_errors(findings);
  verification_.checked = findings.checked - findings.unbounded;
  unbounded_ = findings.unbounded;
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
  const bool first_had_plain_sums = failure_ && traits(failure_->pass).plain;
  if (first_had_plain_sums && pass == Pass::values && case_.inputs.empty() &&
      repeats_.runs() == 1) {
    add_further_mistakes(evidence, rules(tolerance), findings, failure_->diagnosis);
  }
  // Small integers show a fault most clearly, but who brings data wants to hear of that data.
  if (failure_ && (pass != Pass::values || case_.inputs.empty())) return;
  clues_.pass = pass;
  failure_ = {std::max(findings.mismatches, std::uint64_t{1}),
              summary_of(findings, pass, evidence.output.element()),
              diagnose(evidence, rules(tolerance), findings, clues_),
              first_wrong_elements(evidence, findings), pass};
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
  if (values_say_little()) verification_.blind_spots.emplace_back(name(Pass::values));
  if (!checking()) result.status = Status::unverified;
  if (failed()) {
    result.status = Status::failed;
    verification_.patterns = names_of(patterns());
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
  if (repeats_.distinct() > 1) {
    all.push_back(repeats_.pattern(operation_.output().name));
    // Right outputs may differ, by the order of atomic sums. A fault says more than a guess.
    if (failed() && faults_.empty()) {
      all.back().explanation +=
          ": a barrier may be missing, so that threads race or read what none has written yet";
    }
  }
  if (failure_) std::ranges::copy(failure_->diagnosis.patterns, std::back_inserter(all));
  return all;
}

std::vector<std::string> Examiner::explanation() const {
  std::vector<std::string> lines;
  if (failure_) lines.push_back(failure_->summary);
  for (const Pattern& pattern : patterns()) lines.push_back(pattern.line());
  if (failure_) lines.insert(lines.end(), failure_->details.begin(), failure_->details.end());
  if (case_.repeat && repeats_.distinct() == 1) {
    lines.push_back(fmt::format("{} gave 1 distinct output", count_of(repeats_.runs(), "run")));
  }
  if (verification_.flushed > 0) {
    lines.push_back(fmt::format("flushed subnormals explain the difference from the CPU in {}",
                                count_of(verification_.flushed, "element")));
  }
  if (verification_.flushes_f16_subnormals) {
    lines.emplace_back("subnormal f16 inputs, which lie below 6.1e-05, are flushed to zero");
  }
  if (!failed() && !verification_.blind_spots.empty()) {
    lines.push_back(fmt::format(
        "the check is weak: an earlier release exported these jobs, without the pass {}",
        fmt::join(verification_.blind_spots, " or ")));
  }
  if (values_say_little()) {
    lines.push_back(fmt::format(
        "the check is weak: on the case's own data an input or a sum may overflow, so any value "
        "passes in {} of {}",
        unbounded_, count_of(unbounded_ + verification_.checked, "element")));
  }
  return lines;
}

bool Examiner::values_say_little() const { return !failed() && unbounded_ > verification_.checked; }

}  // namespace onegpu::app
