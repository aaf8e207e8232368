#include "cli/guest_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_set>

#include "candidate/job_folder.hpp"
#include "console/console.hpp"
#include "model/guest.hpp"
#include "model/text.hpp"
#include "report/text.hpp"
#include "run/runner.hpp"
#include "session/verdict.hpp"
#include "shader/draft.hpp"
#include "shader/parameters.hpp"
#include "suite/guests.hpp"

namespace onegpu::app {
namespace {

/// A folder of jobs knows nothing of kernels, so cases that differ only in those become one.
void keep_problems_for_folder(Workload& workload, const std::string& candidates_folder) {
  for (Entry& entry : workload) {
    Case& the_case = entry.the_case;
    if (!the_case.by<OurKernel>()) {
      throw InputError(
          entry.locate("--export and --candidates cannot go with --shader or --candidate"));
    }
    if (the_case.variant == all_variants) the_case.variant.clear();
    the_case.repeat.reset();
    if (!candidates_folder.empty()) the_case.producer = JobOutputs{candidates_folder};
  }
  std::unordered_set<std::string> ids;
  std::erase_if(workload, [&](const Entry& entry) { return !ids.insert(entry_id(entry)).second; });
}

}  // namespace

std::vector<Option> guest_flags() {
  const std::string group = "Other programs";
  return {
      {"--backend", "COMMAND", "Check and time this program beside our kernel; repeatable", group,
       true},
      {"--peer", "", "Time the back ends even where they fail verification", group},
      {"--alone", "", "Run the shaders and back ends without our kernel", group},
      {"--export", "DIR", "Write every test pass's inputs and DIR/jobs.json; needs no device",
       group},
      {"--candidates", "DIR", "Check the outputs in an exported folder; needs no device", group},
  };
}

GuestOptions guest_options(const Arguments& arguments) {
  constexpr std::array ways{"--backend", "--export", "--candidates"};
  if (std::ranges::count_if(ways, [&](const char* flag) { return arguments.has(flag); }) > 1) {
    throw InputError("give only one of --backend, --export and --candidates");
  }
  for (const char* flag : ways) {
    for (const std::string& value : arguments.values(flag)) {
      if (trim(value).empty()) throw InputError(fmt::format("{}: has no value", flag));
    }
  }
  if (arguments.is_on("--peer") && !arguments.has("--backend")) {
    throw InputError("--peer needs a --backend");
  }
  return {.backends = arguments.values("--backend"),
          .alias = arguments.value("--alias"),
          .peers = arguments.is_on("--peer"),
          .alone = arguments.is_on("--alone"),
          .export_folder = arguments.value("--export"),
          .candidates_folder = arguments.value("--candidates")};
}

void add_guests(Workload& workload, const GuestOptions& options) {
  if (!options.export_folder.empty() || !options.candidates_folder.empty()) {
    keep_problems_for_folder(workload, options.candidates_folder);
  }
  expand_parameters(workload);
  add_cases_beside_shaders(workload);
  add_backends(workload, options.backends, options.alias);
  if (options.peers) make_backends_peers(workload);
  if (options.alone) keep_only_guests(workload);
}

void check_case_files(const Workload& workload) {
  std::optional<JobFolder> folder;
  for (const Entry& entry : workload) {
    if (entry.refusal) continue;
    const Case& the_case = entry.the_case;
    if (const auto* jobs = the_case.by<JobOutputs>(); jobs && !folder) folder.emplace(jobs->folder);
    try {
      check_files(the_case);
      if (folder) folder->require_jobs_of(the_case);
    } catch (const NeedsManifest& draft) {
      print(draft.text());
      throw InputError(entry.locate(draft.what()));
    } catch (const InputError& error) {
      throw InputError(entry.locate(error.what()));
    }
  }
}

ExitCode export_jobs(const Workload& workload, const std::string& folder) {
  JobExport jobs(folder);
  std::size_t cases = 0;
  for (const Entry& entry : workload) {
    if (const auto stopped = interruption()) return *stopped;
    if (entry.refusal) {
      log_warning(fmt::format("{} has no job: {}", entry_id(entry), entry.refusal->reason));
      continue;
    }
    jobs.add(entry.the_case);
    ++cases;
  }
  print(fmt::format("{} lists {} for {}.\n", printable(job_list_path(folder)),
                    count_of(jobs.finish(), "job"), count_of(cases, "case")));
  return cases > 0 ? ExitCode::ok : ExitCode::trouble;
}

}  // namespace onegpu::app
