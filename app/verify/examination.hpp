// The whole check of a case: its passes, its repeats and, if it fails, the diagnosis.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "model/result.hpp"
#include "verify/check.hpp"
#include "verify/marks.hpp"
#include "verify/subject.hpp"

namespace onegpu::app {

struct ExaminationOptions {
  bool may_flush = true;  ///< The subject cannot be told to keep subnormals.
  double budget = full_check_budget;
  /// Called often, from any thread. It may throw to end the examination.
  std::function<void()> checkpoint;
  /// Those that the subject has no output for, since they are newer than its jobs.
  std::vector<Pass> missing_passes;
  std::vector<Pattern> faults;  ///< That are known already, and fail the case.
};

struct Examination {
  Status status = Status::passed;
  Verification verification;
  std::vector<std::string> lines;  ///< What to tell the user, the gist first.
  std::optional<Array> output;     ///< On the case's own data, if the case saves it.
  std::optional<Marks> marks;      ///< If the case asks for an error map.
};

Examination examine(const Operation& operation, const Case& the_case, Subject& subject,
                    const ExaminationOptions& options = {});

/// Also has a subject that is right so far timed, by `time_calls`, and then checks that those calls
/// did their work. If the result is a failure, the time counts for nothing.
Examination examine_and_time(const Operation& operation, const Case& the_case,
                             ResidentSubject& subject, const std::function<void()>& time_calls,
                             const ExaminationOptions& options = {});

/// For a subject whose faults make it unsafe to run.
Examination failure_without_output(const std::vector<Pattern>& faults);

/// For an output that was made elsewhere from the case's inputs. With no other pass to lean on,
/// it is held to what f32 sums lose in practice.
Examination examine_candidate(const Operation& operation, const Case& the_case, Array candidate,
                              ExaminationOptions options = {});

}  // namespace onegpu::app
