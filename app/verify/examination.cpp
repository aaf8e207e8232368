#include "verify/examination.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "verify/blind_spots.hpp"
#include "verify/examiner.hpp"
#include "verify/fresh_data.hpp"
#include "verify/inputs.hpp"
#include "verify/timed_calls.hpp"

namespace onegpu::app {
namespace {

/// The case's own data comes last, so that it is what the subject holds when it is timed.
Array run_passes(Examiner& examiner, Subject& subject, Arrays& inputs) {
  const Operation& operation = examiner.operation();
  examiner.run_extra_passes(subject);
  inputs = make_inputs(operation, examiner.the_case(), Pass::values);
  Array output = subject.run(operation, inputs);
  examiner.judge_values({operation, inputs, output},
                        tolerance_of(Pass::values, operation, examiner.the_case().mode));
  return output;
}

void run_again(Examiner& examiner, Subject& subject, const Evidence& first, std::uint32_t runs) {
  for (std::uint32_t run = 1; run < runs; ++run) {
    examiner.judge_repeat(first, subject.rerun(first.output));
  }
}

Pattern out_of_bounds(const std::vector<std::string>& stray_writes, std::string_view when = "") {
  return {"out-of-bounds", fmt::format("{}{}", when, fmt::join(stray_writes, "; "))};
}

bool zeros_pass(Examiner& examiner, const Arrays& inputs, Tolerance tolerance) {
  const Operation& operation = examiner.operation();
  Array zeros(operation.output().element, operation.output().shape);
  zeros.clear();
  const Evidence evidence{operation, inputs, zeros};
  // A few samples nearly always say no.
  return check(evidence, examiner.rules(tolerance), {.full = false}).passed() &&
         examiner.passes(evidence, Pass::values, tolerance);
}

void say_what_was_seen(Examination& result, const Operation& operation,
                       const std::vector<Pattern>& unseen) {
  if (result.verification.method == "sampled" &&
      result.verification.checked < operation.extent().size()) {
    result.lines.push_back(
        fmt::format("only {} of {} elements were checked; --verify full checks all",
                    result.verification.checked, operation.extent().size()));
  }
  if (unseen.empty()) return;
  std::vector<std::string> faults;
  for (const Pattern& fault : unseen) {
    result.verification.blind_spots.push_back(fault.name);
    faults.push_back(fault.explanation);
  }
  result.lines.push_back(
      fmt::format("the check is weak: this data cannot show {}", fmt::join(faults, " or ")));
}

}  // namespace

Examination examine(const Operation& operation, const Case& the_case, Subject& subject,
                    const ExaminationOptions& options) {
  Examiner examiner(operation, the_case, options);
  Arrays inputs;
  Array output = run_passes(examiner, subject, inputs);
  run_again(examiner, subject, {operation, inputs, output},
            the_case.repeat.value_or(examiner.checking() ? 2 : 1));
  if (examiner.checking()) {
    if (const auto stray = subject.stray_writes(); !stray.empty()) {
      examiner.add_fault(out_of_bounds(stray));
    }
    if (!examiner.failed()) subject.show_timed_calls(examiner);
  }
  return examiner.finish(std::move(output));
}

Examination examine_and_time(const Operation& operation, const Case& the_case,
                             ResidentSubject& subject, const std::function<void()>& time_calls,
                             const ExaminationOptions& options) {
  Examiner examiner(operation, the_case, options);
  Arrays inputs;
  Array output = run_passes(examiner, subject, inputs);
  // The timed calls are the repeats of a right kernel. A wrong one may be wrong by a race.
  run_again(examiner, subject, {operation, inputs, output},
            the_case.repeat.value_or(examiner.failed() ? 2 : 1));
  std::optional<Array> on_fresh_data;
  if (the_case.by<GuestShader>() && examiner.checking() && !examiner.failed()) {
    on_fresh_data = run_on_fresh_data(examiner, subject, inputs, output);
  }
  const bool timed = !examiner.failed();
  if (timed) time_calls();
  if (!examiner.checking()) return examiner.finish(std::move(output));
  if (timed)
    examine_timed_calls(examiner, subject, inputs, on_fresh_data ? *on_fresh_data : output);
  if (const auto stray = subject.stray_writes(); !stray.empty()) {
    // Looking for stray writes reads every buffer, so it is done twice only where there are some.
    if (timed) subject.run(operation, inputs);
    const bool only_when_timed = timed && subject.stray_writes().empty();
    examiner.add_fault(out_of_bounds(stray, only_when_timed ? "only in the timed calls, " : ""));
  }
  return examiner.finish(std::move(output));
}

Examination failure_without_output(const std::vector<Pattern>& faults) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  Examination result{Status::failed,
                     {.method = "off", .max_error = infinity, .max_error_over_bound = infinity}};
  result.verification.patterns = names_of(faults);
  for (const Pattern& fault : faults) result.lines.push_back(fault.line());
  return result;
}

Examination examine_candidate(const Operation& operation, const Case& the_case, Array candidate,
                              ExaminationOptions options) {
  // No checksums stand behind its samples, and it has one pass in place of several.
  options.budget *= 16;
  Examiner examiner(operation, the_case, options);
  const Arrays inputs = make_inputs(operation, the_case, Pass::values);
  const Tolerance tolerance =
      the_case.mode == Mode::deterministic ? Tolerance::none : Tolerance::likely;
  examiner.judge_values({operation, inputs, candidate}, tolerance);
  Examination result = examiner.finish(std::move(candidate));
  if (result.status == Status::passed && zeros_pass(examiner, inputs, tolerance)) {
    result.status = Status::unverified;
    result.lines.emplace_back(
        "nothing is verified: on this data an output of zeros would pass too. Give data whose "
        "sums are exact, as with --fill integers, or use --export and --candidates");
  } else if (result.status == Status::passed) {
    say_what_was_seen(result, operation, blind_spots(operation, inputs, examiner.rules(tolerance)));
  } else if (const auto error = result.verification.detectable_error; error > 0) {
    result.lines.push_back(
        fmt::format("the smallest error that shows in every checked element is {:.2g}", *error));
  }
  return result;
}

}  // namespace onegpu::app
