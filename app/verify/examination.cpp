#include "verify/examination.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "verify/diagnosis.hpp"
#include "verify/digest.hpp"
#include "verify/inputs.hpp"
#include "verify/repeats.hpp"

namespace onegpu::app {
namespace {

/// A wrong output, explained.
struct Failure {
  std::uint64_t mismatches = 0;
  std::string summary;
  std::vector<Pattern> patterns;
  std::vector<std::string> elements;
};

std::string summary_of(const Findings& findings, Pass pass, Element element) {
  constexpr std::array<std::string_view, 3> data{"", " on inputs of +1 and -1",
                                                 " on the precision probe"};
  const std::string_view on = element == Element::u8 && pass == Pass::integers
                                  ? " on inputs of 0 and 255"
                                  : data.at(static_cast<std::size_t>(pass));
  if (findings.mismatches == 0) {
    return fmt::format("{} row and column checksums are wrong{}", findings.wrong_checksums, on);
  }
  return fmt::format("{} of {} checked elements are wrong{}", findings.mismatches, findings.checked,
                     on);
}

class Examiner {
 public:
  Examiner(const Operation& operation, const Case& the_case, const ExaminationOptions& options)
      : operation_(operation),
        case_(the_case),
        options_(options),
        checking_(the_case.verify != Verify::off),
        full_(checks_in_full(operation, the_case.verify, options.budget)) {
    verification_.method = full_ ? "full" : "sampled";
    if (!checking_) verification_.method = "off";
  }

  /// Those after one that fails are left out.
  void run_extra_passes(Subject& subject) {
    if (!checking_) return;
    const auto plain = operation_.plain();
    for (const Pass pass : operation_.extra_passes(case_.mode)) {
      const Arrays inputs = make_inputs(*plain, case_, pass);
      const Array output = subject.run(*plain, inputs);
      verification_.passes.emplace_back(name(pass));
      const bool passed =
          judge({*plain, inputs, output}, pass, tolerance_of(pass, case_.mode)).passed();
      if (!passed) return;
      terms_are_right_ = terms_are_right_ || pass == Pass::integers;
    }
  }

  void judge_values(const Evidence& evidence, Tolerance tolerance) {
    verification_.digest = digest(evidence.output);
    verification_.input_digest = digest(evidence.inputs);
    if (!checking_) return;
    verification_.passes.emplace_back(name(Pass::values));
    const Findings findings = judge(evidence, Pass::values, tolerance);
    note_errors(findings);
    verification_.checked = findings.checked;
    verification_.flushed = findings.flushed;
    verification_.detectable_error = findings.largest_bound;
    if (!failure_) draw(evidence, findings);
  }

  void run_again(Subject& subject, const Evidence& first, Tolerance tolerance) {
    const auto judge_new = [&](const Array& output, std::vector<std::uint64_t> differences) {
      if (!checking_ || failure_) return;
      note_errors(judge({operation_, first.inputs, output}, Pass::values, tolerance,
                        std::move(differences)));
    };
    repeats_ = repeat(subject, first.output, case_.repeat.value_or(checking_ ? 2 : 1), judge_new);
    if (checking_) stray_writes_ = subject.stray_writes();
  }

  Examination finish(Array output) {
    Examination result{.lines = explanation()};
    const bool repeatable = repeats_.distinct == 1;
    if (!checking_) result.status = Status::unverified;
    if (failure_ || !stray_writes_.empty() || (!repeatable && case_.mode == Mode::deterministic)) {
      result.status = Status::failed;
      for (const Pattern& pattern : patterns()) verification_.patterns.push_back(pattern.name);
    }
    verification_.mismatches = failure_ ? failure_->mismatches : 0;
    verification_.repeatable = repeatable;
    verification_.runs = repeats_.runs;
    verification_.distinct_outputs = repeats_.distinct;
    result.verification = verification_;
    if (!case_.save.empty()) result.output = std::move(output);
    if (!case_.error_map.empty()) {
      result.marks = std::move(failure_ || repeatable ? marks_ : repeats_.differences);
    }
    return result;
  }

 private:
  Findings judge(const Evidence& evidence, Pass pass, Tolerance tolerance,
                 std::vector<std::uint64_t> suspects = {}) {
    const Rules rules{tolerance, options_.may_flush, options_.checkpoint};
    Findings findings = check(evidence, rules, {pass, full_, case_.seed, std::move(suspects)});
    verification_.checksums = verification_.checksums || findings.checksummed;
    // Small integers show a fault most clearly, but who brings data wants to hear of that data.
    const bool own_data = pass == Pass::values && !case_.inputs.empty();
    if (!findings.passed() && (!failure_ || own_data)) {
      failure_ = {std::max(findings.mismatches, std::uint64_t{1}),
                  summary_of(findings, pass, evidence.output.element()),
                  diagnose(evidence, rules, findings, terms_are_right_),
                  first_wrong_elements(evidence, findings)};
      draw(evidence, findings);
    }
    return findings;
  }

  void note_errors(const Findings& findings) {
    Verification& v = verification_;
    v.max_error = std::max(v.max_error, findings.max_error);
    v.max_error_over_bound = std::max(v.max_error_over_bound, findings.max_error_over_bound);
    if (case_.mode == Mode::fast) {
      v.max_scaled_error = std::max(v.max_scaled_error.value_or(0), findings.max_scaled_error);
    }
  }

  void draw(const Evidence& evidence, const Findings& findings) {
    if (!case_.error_map.empty()) marks_ = marks_of(evidence, findings);
  }

  [[nodiscard]] std::vector<Pattern> patterns() const {
    std::vector<Pattern> all;
    if (!stray_writes_.empty()) {
      all.push_back({"out-of-bounds", fmt::format("{}", fmt::join(stray_writes_, "; "))});
    }
    if (repeats_.distinct > 1) all.push_back(repeats_.pattern(operation_));
    if (failure_) all.insert(all.end(), failure_->patterns.begin(), failure_->patterns.end());
    return all;
  }

  [[nodiscard]] std::vector<std::string> explanation() const {
    std::vector<std::string> lines;
    if (failure_) lines.push_back(failure_->summary);
    for (const Pattern& pattern : patterns()) {
      std::string words = pattern.name;
      std::ranges::replace(words, '-', ' ');
      lines.push_back(fmt::format("{}: {}", words, pattern.explanation));
    }
    if (failure_) lines.insert(lines.end(), failure_->elements.begin(), failure_->elements.end());
    if (case_.repeat && repeats_.distinct == 1) {
      lines.push_back(fmt::format("{} gave 1 distinct output", counted(repeats_.runs, "run")));
    }
    if (verification_.flushed > 0) {
      lines.push_back(fmt::format("flushed subnormals explain the difference from the CPU in {}",
                                  counted(verification_.flushed, "element")));
    }
    return lines;
  }

  const Operation& operation_;
  const Case& case_;
  const ExaminationOptions& options_;
  bool checking_, full_;
  bool terms_are_right_ = false;
  Verification verification_;
  std::optional<Failure> failure_;
  std::optional<Marks> marks_;
  Repeats repeats_;
  std::vector<std::string> stray_writes_;
};

}  // namespace

Examination examine(const Operation& operation, const Case& the_case, Subject& subject,
                    const ExaminationOptions& options) {
  Examiner examiner(operation, the_case, options);
  examiner.run_extra_passes(subject);
  // The case's own data comes last, so that it is what the subject holds when it is timed.
  const Arrays inputs = make_inputs(operation, the_case, Pass::values);
  Array output = subject.run(operation, inputs);
  const Tolerance tolerance = tolerance_of(Pass::values, the_case.mode);
  examiner.judge_values({operation, inputs, output}, tolerance);
  examiner.run_again(subject, {operation, inputs, output}, tolerance);
  return examiner.finish(std::move(output));
}

Examination examine_candidate(const Operation& operation, const Case& the_case, Array candidate,
                              ExaminationOptions options) {
  // No checksums stand behind its samples, and it has one pass in place of three.
  options.budget *= 16;
  Examiner examiner(operation, the_case, options);
  const Arrays inputs = make_inputs(operation, the_case, Pass::values);
  const bool exact = the_case.mode == Mode::deterministic;
  examiner.judge_values({operation, inputs, candidate},
                        exact ? Tolerance::none : Tolerance::likely);
  Examination result = examiner.finish(std::move(candidate));
  if (const auto error = result.verification.detectable_error; error && !exact) {
    result.lines.push_back(
        fmt::format("the smallest error that shows in every checked element is {:.2g}", *error));
  }
  if (result.status == Status::passed && result.verification.checked < operation.extent().size()) {
    result.lines.push_back(
        fmt::format("only {} of {} elements were checked; --verify full checks all",
                    result.verification.checked, operation.extent().size()));
  }
  return result;
}

}  // namespace onegpu::app
