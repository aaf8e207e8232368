#include <fmt/format.h>

#include <memory>
#include <utility>
#include <vector>

#include "calibrate/plan_timer.hpp"
#include "calibrate/timings_file.hpp"
#include "cli/budget.hpp"
#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/device_choice.hpp"
#include "console/console.hpp"
#include "files/claims.hpp"
#include "files/files.hpp"
#include "model/text.hpp"
#include "onegpu/profile_file.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "run/compile_ahead.hpp"

namespace onegpu::app {
namespace {

constexpr const char* usual_suite = "calibration";
constexpr const char* usual_budget = "90";

std::vector<Case> cases_of(Arguments arguments) {
  arguments.given.try_emplace("FILE", std::vector<std::string>{usual_suite});
  std::vector<Case> cases;
  for (const Entry& entry : workload_from_files(arguments)) {
    if (!entry.refusal) cases.push_back(entry.the_case);
  }
  return cases;
}

/// The profile is what this command writes, so it is not loaded.
DeviceOptions device_of(Arguments arguments) {
  arguments.given.erase("--profile");
  std::vector<DeviceOptions> devices = chosen_devices(arguments);
  if (devices.size() > 1) throw InputError("a profile is of one device: name one with --device");
  devices.front().pipeline_folder = usual_pipeline_folder();
  return devices.front();
}

std::string calibration_summary(const Calibration& calibration, const std::string& file) {
  std::string text = fmt::format(
      "Fitted to {} plans of {}. Against the fastest of them, the profile's choice "
      "takes\n"
      "{:.3f} times as long in the geometric mean",
      calibration.plans, count_of(calibration.problems, "problem"), calibration.mean_ratio);
  if (!calibration.worst_case.empty()) {
    text += fmt::format(", and at worst {:.3f} times, on\n{}", calibration.worst_ratio,
                        calibration.worst_case);
  }
  return text + fmt::format(".\nRuns use it with --profile {}\n", shell_word(file));
}

Calibration measured(const Arguments& arguments, std::span<const Case> cases, Seconds budget) {
  const std::string earlier = arguments.value("--timings");
  Timings known = earlier.empty() ? Timings() : read_timings(earlier);
  if (arguments.is_on("--refit")) {
    if (earlier.empty()) throw InputError("--refit needs --timings");
    return refit(known, cases, budget);
  }
  Runner runner({.device = device_of(arguments)});
  const DeviceInfo& device = runner.device().info();
  if (!earlier.empty() && known.device != device.name) {
    throw InputError(fmt::format("{} has the times of {}, which this device is not", earlier,
                                 in_quotes(known.device)));
  }
  print(fmt::format("Device: {}\n", printable(device_text(device_record(device)))));
  known.device = device.name;
  // The new profile keeps out the variants that either survey saw fail.
  const auto of_timings = std::exchange(known.capabilities, device.capabilities).profile;
  Profile surveyed = of_timings ? *of_timings : Profile();
  if (auto stored = stored_profile_for(arguments, device)) {
    surveyed.failed.merge(stored->profile.failed);
  }
  known.capabilities.profile = std::make_shared<Profile>(std::move(surveyed));
  return calibrate(known, cases, timer_on(runner), budget);
}

ExitCode calibrate_device(const Arguments& arguments) {
  const auto budget =
      parse_at({arguments.has("--budget") ? arguments.value("--budget") : usual_budget}, "--budget",
               parse_budget);
  const std::vector<Case> cases = cases_of(arguments);
  for (const std::string flag : {"--profile", "--save-timings"}) {
    if (arguments.value(flag) == stdout_path) throw InputError(flag + " needs a file");
  }
  Claims claims(arguments.values("FILE"));
  claims.add_input(arguments.value("--timings"));
  claims.add({"--profile", arguments.value("--profile"), FileKind::profile});
  claims.add({"--save-timings", arguments.value("--save-timings"), FileKind::timings});

  const Calibration calibration = measured(arguments, cases, budget);
  if (calibration.problems == 0 && arguments.is_on("--refit")) {
    throw InputError(arguments.value("--timings") + " has no time of any of these cases");
  }
  if (calibration.problems == 0) {
    throw Error("nothing was timed: it takes cases that need under 50 ms here");
  }
  if (arguments.has("--save-timings")) {
    replace_file(arguments.value("--save-timings"), timings_text(calibration.timings));
  }
  const std::string file = arguments.value("--profile");
  replace_file(file, profile_text(calibration.profile));
  print(printable_lines(calibration_summary(calibration, file), "") + '\n');
  return ExitCode::ok;
}

}  // namespace

Command calibrate_command() {
  std::vector<Option> files = file_flags();
  files.front().required = false;
  files.front().help = fmt::format("The problems to fit to (default: the suite {})", usual_suite);
  const std::vector<Option> own{
      {.name = "--profile", .value = "FILE", .help = "Where to write it", .required = true},
      {"--budget", "TIME",
       fmt::format("About how long to take, as in 5m (default {})", usual_budget)},
      {"--save-timings", "FILE", "Also write every time that was measured, and its estimate"},
      {"--timings", "FILE", "Start from the times in this file, and measure what it lacks"},
      {"--refit", "", "With --timings, measure nothing; this needs no device"},
      device_flag()};
  return {.name = "calibrate",
          .summary = "Fit the cost model that chooses kernels to this device",
          .notes = "It verifies no result. Other commands load the profile with --profile.",
          .example = "--profile my-gpu.json",
          .options = joined({files, own}),
          .run = calibrate_device};
}

}  // namespace onegpu::app
