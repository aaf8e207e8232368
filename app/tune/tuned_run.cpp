#include "tune/tuned_run.hpp"

#include "model/describe.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

tuning::File read_tuning(const std::string& path) {
  try {
    return tuning::read(path);
  } catch (const InvalidArgument& error) {
    throw InputError(error.what());
  }
}

Result run_tuned(const Case& the_case, const Tuning& tuning,
                 const std::function<Result(const Case&)>& run) {
  if (!the_case.variant.empty() || !the_case.by<OurKernel>()) {
    return run(the_case);
  }
  const Problem problem = operation_of(the_case.problem)->library_problem();
  auto [chosen, note] = tuning.choose(problem, the_case.kernel_options());
  Case tuned = the_case;
  tuned.variant = chosen.variant;
  if (!tuned.variant.empty()) {
    Result result = run(tuned);
    // Only the runner knows how much memory is left for the winner's scratch.
    if (result.status != Status::unsupported) {
      result.id = case_id(the_case);
      result.variant_forced = false;
      result.tuned = true;
      return result;
    }
    note = "the tuned variant " + tuned.variant + " was passed over: " + result.message;
  }
  Result result = run(the_case);
  if (!note.empty()) add_line(result, note);
  return result;
}

}  // namespace onegpu::app
