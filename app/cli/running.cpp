#include "cli/running.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/allotment.hpp"
#include "cli/device_choice.hpp"
#include "cli/run_options.hpp"
#include "cli/workload_files.hpp"
#include "console/console.hpp"
#include "platform/signals.hpp"
#include "report/json.hpp"
#include "report/shard.hpp"
#include "session/device_run.hpp"
#include "session/session.hpp"
#include "session/verdict.hpp"
#include "suite/conditions.hpp"
#include "suite/selection.hpp"
#include "tune/tuned_run.hpp"

namespace onegpu::app {
namespace {

/// Before `--variant all` is expanded, so that machines with other variants split alike.
Shard keep_shard(Workload& workload, const Shard& wanted) {
  std::vector<Result> all;
  all.reserve(workload.size());
  for (const Entry& entry : workload) {
    const Result result = planned(entry);
    all.push_back({.id = result.id, .flops = result.flops, .bytes = result.bytes});
  }
  const ShardPlan plan = plan_shard(all, wanted.index, wanted.count);
  Workload kept;
  for (const std::size_t index : plan.cases) kept.push_back(std::move(workload[index]));
  workload = std::move(kept);
  if (workload.empty()) {
    log_error(fmt::format("shard {}/{} is empty: the run has fewer cases ({}) than shards",
                          wanted.index, wanted.count, all.size()));
  }
  return plan.shard;
}

/// CUDA or OpenCL kernels alone need no Vulkan device, unless something else is about one.
Api api_of_run(const Workload& workload, const Arguments& arguments, const RunOptions& options) {
  if (arguments.has("--device") || options.peaks || !options.tuning.empty()) return Api::vulkan;
  const std::set<Api> apis = apis_of(workload);
  const Api api = apis.size() == 1 ? *apis.begin() : Api::vulkan;
  // Not every OpenCL driver keeps to a job's GPUs by itself.
  return api == Api::opencl && is_allotted() ? Api::vulkan : api;
}

std::vector<DeviceRun> plan_runs(const Workload& workload, const Arguments& arguments,
                                 const RunOptions& options, Claims& claims) {
  const bool on_device = needs_device(workload) && options.api == Api::vulkan;
  std::vector<DeviceRun> runs;
  for (DeviceOptions& device :
       on_device ? chosen_devices(arguments) : std::vector<DeviceOptions>(1)) {
    DeviceRun run{.device = std::move(device), .outputs = options.outputs};
    run.rerun_flags = rerun_flags(arguments, run.device);
    if (options.api != Api::vulkan) run.rerun_flags += " --alone";
    OutputPaths baseline{.json = options.baseline};
    if (options.every_device && on_device) {
      run.outputs = for_device(run.outputs, *run.device.index);
      baseline = for_device(baseline, *run.device.index);
    }
    if (!baseline.json.empty()) run.baseline = read_report(baseline.json);
    if (on_device) {
      run.stored_profile =
          use_stored_profile(arguments, run.device, run.baseline ? &*run.baseline : nullptr);
      const bool kept_from_gate = run.baseline && !run.stored_profile && has_stored_profiles();
      if (kept_from_gate && !arguments.is_on(no_stored_profile)) {
        run.rerun_flags.append(" ").append(no_stored_profile);
      }
    }
    claims.add_input(baseline.json);
    claim_outputs(claims, run.outputs);
    if (options.resume) run.earlier = EarlierRun::find(run.outputs.json);
    runs.push_back(std::move(run));
  }
  if (runs.size() > 1 && std::ranges::any_of(workload, [](const Entry& entry) {
        return !entry.the_case.save.empty() || !entry.the_case.error_map.empty();
      })) {
    throw InputError("with --device all, every device would write the same file; choose one");
  }
  return runs;
}

}  // namespace

ExitCode run_workload(Workload workload, const Arguments& arguments,
                      const std::vector<std::string>& suite_files) {
  RunOptions options = run_options(arguments);
  if (!options.dry_run) catch_interrupts();
  Report report = start_report(arguments.command_line);
  report.tags = options.tags;
  if (!options.tuning.empty()) read_tuning(options.tuning);
  Claims claims(files_read_by(workload, arguments));
  for (const std::string& file : suite_files) claims.add_input(file);
  claims.add_input(options.tuning);
  if (options.like_pytorch) {
    run_like_pytorch(workload);
    merge_repeats(workload);
  }
  add_guests(workload, options.guests);
  if (!options.dry_run) time_models_cold_too(workload);
  select_entries(workload, options.globs);
  // Before the shards part, since all of them must name the same device.
  if (!options.dry_run) options.api = api_of_run(workload, arguments, options);
  if (options.shard) report.shard = keep_shard(workload, *options.shard);
  if (options.dry_run) {
    claim_outputs(claims, options.outputs, {.is_plan = true});
    return list_cases(std::move(workload), options, std::move(report));
  }

  check_case_files(workload);
  if (const std::string& folder = options.guests.export_folder; !folder.empty()) {
    claim_job_folder(claims, folder);
    return export_jobs(workload, folder);
  }
  const std::vector<DeviceRun> runs = plan_runs(workload, arguments, options, claims);
  if (runs.size() == 1) return run_on_device(std::move(workload), runs[0], options, claims, report);
  ExitCode code = ExitCode::ok;
  for (const DeviceRun& run : runs) {
    const auto give_up = [&](const std::exception& error, ExitCode why) {
      log_error(fmt::format("device {}: {}", *run.device.index, error.what()));
      code = worse(code, why);
    };
    try {
      if (&run != runs.data()) print("\n");
      code = worse(code, run_on_device(workload, run, options, claims, report));
    } catch (const InputError& error) {
      give_up(error, ExitCode::bad_input);
    } catch (const Error& error) {
      give_up(error, ExitCode::trouble);
    }
  }
  return code;
}

}  // namespace onegpu::app
