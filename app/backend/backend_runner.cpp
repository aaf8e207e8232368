#include "backend/backend_runner.hpp"

#include <fmt/format.h>

#include "backend/claimed_times.hpp"
#include "backend/permissions.hpp"
#include "model/describe.hpp"
#include "model/text.hpp"
#include "onegpu/error.hpp"
#include "run/attempt.hpp"
#include "run/case_files.hpp"
#include "verify/examination.hpp"

namespace onegpu::app {

Result BackendRunner::run(const Case& the_case, const GuestProgram& program) {
  Result checked = check_and_time(the_case, program);
  if (!the_case.peer || checked.status != Status::failed) return checked;
  // A library that is less accurate than we are is still the one to beat.
  Case unchecked = the_case;
  unchecked.verify = Verify::off;
  Result timed = check_and_time(unchecked, program);
  if (!timed.timing) return checked;
  const std::string failure = checked.message.substr(the_case.note.size());
  // Its first lines say how many elements are wrong, in what way, and by how much.
  auto lines = split(trim(failure), '\n');
  if (lines.size() > 3) lines.resize(3);
  add_line(timed, fmt::format("it failed the check: {}", fmt::join(lines, "\n")));
  timed.command = checked.command;
  return timed;
}

Result BackendRunner::check_and_time(const Case& the_case, const GuestProgram& program) {
  return attempt_on_host(the_case, options_, [&](const Operation& operation, Result& result) {
    result.variant = "backend";
    const auto wait = checkpoint_of(options_);
    Backend& backend = backends_.try_emplace(program.command, program.command).first->second;
    BackendSubject subject(backend, the_case, time_limit(operation, the_case), wait);
    Case repeated = the_case;
    // The second run is the timed one.
    if (the_case.repeat == 1 && the_case.verify != Verify::off) repeated.repeat = 2;
    const Examination examination = examine(operation, repeated, subject, {.checkpoint = wait});
    record(examination, result);
    record(subject.answer(), result);
    save_outputs(operation, the_case, examination);
    if (result.status == Status::failed) {
      if (the_case.peer) return;
      const auto hint = permission_hint(
          the_case, examination.verification, subject.narrow_type(),
          [&](const Case& other) { return status_as(other, backend, the_case) == Status::passed; });
      if (hint) add_line(result, *hint);
      if (!the_case.shrink) return;
      return record_shrunk(the_case, result, [&](const Case& small) {
        return status_as(small, backend, small) == Status::failed;
      });
    }
    require_possible_times(result.timing, operation, subject.job_time());
    if (the_case.cache == Cache::cold && result.timing->cache != name(Cache::cold)) {
      add_line(result, "timed with a hot cache: the program did not evict it");
    }
  });
}

Status BackendRunner::status_as(Case other, Backend& backend, const Case& the_case) const {
  const auto wait = checkpoint_of(options_);
  other.repeat = 1;
  other.save = other.error_map = "";
  try {
    const auto operation = operation_of(other.problem);
    BackendSubject subject(backend, the_case, time_limit(*operation, the_case), wait);
    return examine(*operation, other, subject, {.checkpoint = wait}).status;
  } catch (const Error&) {
    return Status::error;
  }
}

}  // namespace onegpu::app
