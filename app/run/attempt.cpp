#include "run/attempt.hpp"

#include <new>

#include "model/describe.hpp"
#include "onegpu/error.hpp"
#include "ops/held_inputs.hpp"
#include "run/case_files.hpp"
#include "run/memory.hpp"
#include "verify/shrink.hpp"

namespace onegpu::app {

Result attempt(const Case& the_case, const RunnerOptions& options, const CaseWork& work) {
  Result result = planned_result(the_case);
  // A wrong result stays one, whatever goes wrong after it.
  const auto give_up = [&](Status status, std::string_view cause) {
    if (result.status != Status::failed) result.status = status;
    result.timing.reset();
    add_line(result, cause);
  };
  try {
    const auto operation = operation_of(the_case.problem);
    count_work(*operation, result);
    if (options.on_progress) options.on_progress("checking");
    work(*operation, result);
  } catch (const Interrupted&) {
    throw;
  } catch (const Unsupported& refusal) {
    give_up(Status::unsupported, refusal.what());
  } catch (const std::bad_alloc&) {
    give_up(Status::error, "out of host memory");
  } catch (const std::exception& error) {
    give_up(Status::error, error.what());
  }
  return result;
}

Result attempt_on_host(const Case& the_case, const RunnerOptions& options, const CaseWork& work) {
  return attempt(the_case, options, [&](const Operation& operation, Result& result) {
    require_host_memory(operation);
    save_inputs(operation, the_case);
    work(operation, result);
  });
}

std::function<void()> checkpoint_of(const RunnerOptions& options) {
  return [interrupted = options.interrupted] {
    if (interrupted && interrupted()) throw Interrupted();
  };
}

void record(const Examination& examination, Result& result) {
  result.status = examination.status;
  result.verification = examination.verification;
  for (const std::string& line : examination.lines) add_line(result, line);
}

void record_shrunk(Case failed, Result& result, const std::function<bool(const Case&)>& fails) {
  failed.inputs.clear();
  adopt_files(failed);
  failed.save = failed.save_inputs = failed.error_map = "";
  failed.shrink = failed.cold_too = false;
  if (!fails(failed)) return add_line(result, "not shrunk: it passes on generated data");
  failed.problem = shrink(failed.problem, [&](const Problem& problem) {
    Case tried = failed;
    tried.problem = problem;
    return fails(tried);
  });
  result.verification->shrunk_command = rerun_command(failed);
  add_line(result, "still fails when shrunk to: " + rerun_command(failed));
}

}  // namespace onegpu::app
