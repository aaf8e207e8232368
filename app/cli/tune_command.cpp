#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <filesystem>
#include <utility>

#include "cli/budget.hpp"
#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/device_choice.hpp"
#include "cli/guest_options.hpp"
#include "cli/workload_files.hpp"
#include "console/console.hpp"
#include "console/progress.hpp"
#include "files/files.hpp"
#include "model/guest.hpp"
#include "model/text.hpp"
#include "platform/signals.hpp"
#include "report/summary.hpp"
#include "session/device_run.hpp"
#include "session/verdict.hpp"
#include "suite/selection.hpp"
#include "tune/tuned_run.hpp"
#include "tune/tuning_view.hpp"
#include "worker/isolated_runner.hpp"

namespace onegpu::app {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr Seconds between_saves{1};
constexpr std::string_view usual_file = "tuning.json";

struct TuneOptions {
  std::string file;
  Seconds budget = Seconds::max();
  bool again = false;
  bool quiet = false;
  Clock::time_point start = Clock::now();

  [[nodiscard]] bool out_of_time() const { return Clock::now() - start >= budget; }
};

tuning::File stored(const std::string& path) {
  return std::filesystem::exists(path) ? read_tuning(path) : tuning::File();
}

/// Those who tune on several GPUs at once take turns at the file.
Claim turn_at(const std::string& path) {
  return {.flag = "--tuning",
          .path = path,
          .kind = FileKind::tuning,
          .patience = std::chrono::seconds(10)};
}

/// Into the file as it is now, since another process may be tuning on another GPU.
void save(std::span<const TuningTask> tasks, const tuning::Section& section,
          const DeviceInfo& device, const std::string& path) {
  Claims claims;
  claims.add(turn_at(path));
  tuning::File file = stored(path);
  auto& contests = file.section_of(device).contests;
  for (const TuningTask& task : tasks) {
    if (!task.entrants.empty()) contests[task.key] = section.contests.at(task.key);
  }
  replace_file(path, tuning::to_json(file));
}

ExitCode tuning_exit_code(const TuningTally& tally) {
  if (tally.failed > 0) return ExitCode::failed;
  return tally.errors > 0 || tally.tuned + tally.unfinished == 0 ? ExitCode::trouble : ExitCode::ok;
}

std::vector<Case> entrants(const TuningTask& task) {
  std::vector<Case> cases;
  for (const std::string& variant : task.entrants)
    cases.emplace_back(task.the_case).variant = variant;
  return cases;
}

ExitCode tune_device(const Workload& workload, const DeviceOptions& which,
                     const TuneOptions& options) {
  Progress progress(options.quiet);
  IsolatedRunner runner({.device = which,
                         .on_progress = [&](std::string_view stage) { progress.stage(stage); },
                         .interrupted = [] { return interruption().has_value(); }});
  const DeviceInfo device = runner.device();
  const std::vector<TuningTask> tasks = tuning_tasks(workload, device.capabilities);
  tuning::Section section = stored(options.file).section_of(device);

  Clock::time_point saved = Clock::now();
  std::size_t compiled_task = tasks.size();
  const auto run = [&](std::size_t task, const Case& trial) {
    progress.begin(task + 1, tasks.size(), trial.variant + " on " + tasks[task].key);
    if (std::exchange(compiled_task, task) != task) runner.compile_ahead(entrants(tasks[task]));
    return runner.run(with_fresh_seed(trial));
  };
  const auto go_on = [&] {
    if (Clock::now() - saved >= between_saves) {
      save(tasks, section, device, options.file);
      saved = Clock::now();
    }
    return !options.out_of_time() && !interruption();
  };
  try {
    tune(tasks, options.again, section, {run, go_on});
  } catch (const Interrupted&) {
    log_note("Interrupted: the trial that was running is left for the next time.");
  }
  save(tasks, section, device, options.file);

  auto [tally, document] = summarize(tasks, section);
  document.opening.push_back("Device: " + device_text(device_record(device)));
  if (!build_limitation().empty()) document.closing.push_back(build_limitation());
  if (tally.unfinished > 0) {
    document.closing.push_back(fmt::format("To go on, give the same command{}.",
                                           options.again ? " without --again" : " again"));
  }
  document.closing.push_back("Runs use the winners with --tuning " + shell_word(options.file));
  print(to_terminal(document, stdout_terminal()));
  return tuning_exit_code(tally);
}

TuneOptions tune_options(const Arguments& arguments) {
  TuneOptions options{
      .file = arguments.has("--tuning") ? arguments.value("--tuning") : std::string(usual_file),
      .again = arguments.is_on("--again"),
      .quiet = arguments.is_on("--quiet")};
  if (options.file == stdout_path) throw InputError("--tuning needs a file, which it reads too");
  if (arguments.has("--budget")) {
    options.budget = parse_at({arguments.value("--budget")}, "--budget", parse_budget);
  }
  return options;
}

/// The cases that have a shader, with ours beside them.
Workload shader_cases(Workload workload) {
  std::erase_if(workload, [](const Entry& entry) { return !entry.the_case.by<GuestShader>(); });
  add_guests(workload, {});
  check_case_files(workload);
  return workload;
}

/// Runs them beside the winners. The tuning file holds only our variants.
ExitCode rank_shaders(const Workload& shaders, const DeviceOptions& device,
                      const TuneOptions& options, const Arguments& arguments) {
  if (shaders.empty() || interruption()) return ExitCode::ok;
  print("\n");
  const SessionOptions how{.tuning = options.file, .quiet = options.quiet};
  Claims claims(files_read_by(shaders, arguments));
  return run_on_device(shaders, {.device = device, .rerun_flags = rerun_flags(arguments, device)},
                       how, claims, start_report(arguments.command_line));
}

ExitCode tune_devices(const Arguments& arguments) {
  const TuneOptions options = tune_options(arguments);
  catch_interrupts();
  Workload workload = workload_from_files(arguments);
  select_entries(workload, arguments.values("--select"));
  const Workload shaders = shader_cases(workload);
  stored(options.file);
  Claims(files_read_by(workload, arguments)).add(turn_at(options.file));
  std::vector<DeviceOptions> devices = chosen_devices(arguments);
  ExitCode code = ExitCode::ok;
  for (DeviceOptions& device : devices) {
    if (&device != devices.data()) print("\n");
    use_stored_profile(arguments, device);
    code = worse(code, tune_device(workload, device, options));
    code = worse(code, rank_shaders(shaders, device, options, arguments));
    if (interruption()) break;
  }
  return interruption().value_or(code);
}

}  // namespace

Command tune_command() {
  constexpr std::array<std::string_view, 12> kept{
      "--shader",   "--define", "--alias", "--mode",  "--no-matrix-units", "--portable",
      "--prepared", "--fill",   "--seed",  "--cache", "--iterations",      "--timeout"};
  std::vector<Option> how = case_option_flags();
  std::erase_if(how, [&](const Option& o) { return std::ranges::count(kept, o.name) == 0; });
  const std::vector<Option> own{
      {"--tuning", "FILE",
       fmt::format("Where the trials and winners are kept (default {})", usual_file)},
      {"--budget", "TIME", "Start no more trials after this long, as in 90, 5m or 2h"},
      {"--again", "", "Repeat the trials that the file has already"},
      device_flag(),
      profile_flag(),
      no_stored_profile_flag(),
      select_flag(),
      {"--quiet", "", "Show no progress"}};
  return {.name = "tune",
          .summary = "Autotune: verify and time every kernel variant, and store the fastest",
          .notes = "It resumes from the tuning file. Other commands load that with --tuning.",
          .example = "smoke --tuning tuning.json --budget 5m",
          .options = joined({file_flags(), own, how, hidden_problem_flags()}),
          .run = tune_devices};
}

}  // namespace onegpu::app
