#include "session/device_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "console/console.hpp"
#include "model/guest.hpp"
#include "onegpu/detail/parallel.hpp"
#include "session/advice.hpp"
#include "session/case_claims.hpp"
#include "session/run_record.hpp"
#include "session/session.hpp"
#include "shader/manifest.hpp"
#include "suite/selection.hpp"

namespace onegpu::app {
namespace {

/// The steps that depend on the device's variants.
void settle(Workload& workload, const Capabilities* device, const SessionOptions& options) {
  if (expand_variants(workload, device)) {
    merge_repeats(workload);
    select_entries(workload, options.globs);
  }
  separate_output_files(workload);
}

bool open_device(Session& session, const Workload& workload) try {
  return session.has_device();
} catch (const NoDevice& error) {
  if (apis_of(workload).size() < 2) throw;
  throw NoDevice(
      fmt::format("{}\nWith --alone, CUDA or OpenCL kernels need no Vulkan.", error.what()));
}

void check_overlap(const Workload& workload, const Report& baseline) {
  std::unordered_set<std::string_view> ids;
  for (const Result& result : baseline.results) ids.insert(result.id);
  const auto is_known = [&](const Entry& entry) { return ids.contains(entry_id(entry)); };
  if (workload.empty() || std::ranges::any_of(workload, is_known)) return;
  throw InputError(fmt::format("the baseline holds none of this run's cases, such as {}",
                               entry_id(workload.front())));
}

void complete_commands(Result& result, const std::string& flags) {
  if (!result.command.empty()) result.command += flags;
  if (!result.verification || !result.verification->shrunk_command) return;
  std::string& shrunk = *result.verification->shrunk_command;
  if (const std::size_t quoted = result.message.rfind(shrunk); quoted != std::string::npos) {
    result.message.insert(quoted + shrunk.size(), flags);
  }
  shrunk += flags;
}

}  // namespace

ExitCode list_cases(Workload workload, const SessionOptions& options, Report report) {
  settle(workload, nullptr, options);
  report.results.resize(workload.size());
  parallel_ranges(workload.size(), entries_a_task, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t i = begin; i < end; ++i) report.results[i] = planned(workload[i]);
  });
  workload = {};
  return RunRecord({}, options.outputs).publish(report, nullptr);
}

ExitCode run_on_device(Workload workload, const DeviceRun& run, const SessionOptions& options,
                       Claims& claims, Report report) {
  Session session(run.device, options);
  const bool on_device = needs_device(workload) && open_device(session, workload);
  if (on_device) report.device = device_record(session.device());
  report.stored_profile = run.stored_profile;
  settle(workload, on_device ? &session.device().capabilities : nullptr, options);
  claim_case_outputs(claims, workload);
  if (run.baseline) check_overlap(workload, *run.baseline);
  if (on_device && !options.tuning.empty()) {
    session.load_tuning(options.tuning);
    report.tuning = options.tuning;
  }
  if (run.earlier) run.earlier->require_same_setup(report);

  const Provenance provenance(on_device ? &session.device() : nullptr, options.tuning);
  const auto run_case = [&](std::size_t index) {
    // Taken first, so that a file that is edited meanwhile counts as changed.
    const std::optional<std::string> digest = provenance.of(workload[index]);
    std::optional<Result> result = session.run(workload, index);
    if (!result) return result;
    result->provenance = digest;
    result->uses = workload[index].the_case.uses;  // The worker is not told of them.
    complete_commands(*result, run.rerun_flags);
    if (!workload[index].refusal) add_advice(workload[index].the_case, run.rerun_flags, *result);
    return result;
  };
  std::map<std::size_t, Result> kept;
  if (run.earlier) kept = run.earlier->results_for(workload, provenance);
  if (on_device && options.peaks) {
    report.device.peaks =
        session.find_peaks(kept.empty() ? Peaks() : run.earlier->report().device.peaks);
  }

  RunRecord record(std::move(report), run.outputs);
  if (run.earlier) record.resume(*run.earlier, std::move(kept), workload.size());
  for (std::size_t index = 0; index < workload.size(); ++index) {
    if (record.has(index)) continue;
    std::optional<Result> result = run_case(index);
    if (!result) break;
    record.add(index, std::move(*result));
  }
  report = record.report();

  ExitCode code = ExitCode::ok;
  std::optional<Comparison> comparison;
  if (run.baseline && !interruption()) {
    try {
      comparison = gate_run(*run.baseline, report, options.gate, run_case);
    } catch (const InputError& error) {
      log_error(error.what());  // The results are still worth writing.
      code = ExitCode::bad_input;
    }
  }
  const std::optional<ExitCode> stopped = interruption();
  report.complete = !stopped;
  if (session.validation_spoke()) code = worse(code, ExitCode::trouble);
  code = worse(code, record.publish(report, comparison ? &*comparison : nullptr));
  return stopped.value_or(code);
}

std::set<Api> apis_of(const Workload& workload) {
  std::set<std::string> files;
  std::set<Api> apis;
  for (const Entry& entry : workload) {
    if (entry.refusal || !needs_device(entry.the_case)) continue;
    if (files.insert(producer_file(entry.the_case)).second) apis.insert(api_of(entry.the_case));
  }
  return apis;
}

bool needs_device(const Workload& workload) {
  return workload.empty() || std::ranges::any_of(workload, [](const Entry& entry) {
           return !entry.refusal && needs_device(entry.the_case);
         });
}

}  // namespace onegpu::app
