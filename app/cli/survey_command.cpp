#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "cli/budget.hpp"
#include "cli/commands.hpp"
#include "cli/device_choice.hpp"
#include "console/console.hpp"
#include "files/claims.hpp"
#include "files/files.hpp"
#include "model/text.hpp"
#include "page/pages.hpp"
#include "platform/signals.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "suite/source.hpp"
#include "survey/survey.hpp"
#include "survey/survey_file.hpp"

namespace onegpu::app {
namespace {

constexpr const char* five_minutes = "5m";

/// The file, the page and the stored profile.
class SurveyOutputs {
 public:
  SurveyOutputs(const Arguments& arguments, const DeviceInfo& device)
      : json_(arguments.has("--json") ? arguments.value("--json")
                                      : "survey-" + file_stem(device) + ".json"),
        html_(arguments.has("--html")
                  ? arguments.value("--html")
                  : std::filesystem::path(json_).replace_extension(".html").string()),
        profile_(arguments.is_on(no_stored_profile) ? std::nullopt : stored_profile_path(device)) {
    if (!is_replaceable(json_) || !is_replaceable(html_)) {
      throw InputError("a survey saves as it goes, so --json and --html need files");
    }
    if (!arguments.has("--json")) refuse_link(json_);
    if (!arguments.has("--html")) refuse_link(html_);
    claims_.add({"--json", json_, FileKind::survey});
    claims_.add({"--html", html_, FileKind::page});
    for (const std::string& path : {json_, html_}) {
      if (const auto copy = keep_beside(path)) {
        log_note(fmt::format("The earlier {} is kept as {}.", path, *copy));
        // The page is written last, and the old one must not be sent with the new file.
        if (path == html_) replace_file(html_, "");
      }
    }
  }

  /// Before each piece of work, so that even a machine that stops leaves the file.
  void save_meanwhile(const SurveyFindings& findings) {
    try {
      replace_file_durably(json_, survey_text(findings));
    } catch (const WriteError& error) {
      if (!std::exchange(has_warned_, true)) log_warning(error.what());
    }
  }

  /// Returns what to tell the user. Throws WriteError.
  std::vector<std::string> save(SurveyFindings findings) const {
    const std::string of_profile = store(findings);
    const NamedReport named{"survey", report_to_send(findings)};
    replace_file_durably(json_, survey_text(findings));
    replace_file(html_, to_html(make_overview({&named, 1}, {}), "survey of a GPU"));
    return {of_profile, fmt::format("Send {} and {}. They hold no path, user name or host name.",
                                    shell_word(json_), shell_word(html_))};
  }

 private:
  /// The report then names the profile, so that a gate against it uses the same kernels.
  [[nodiscard]] std::string store(SurveyFindings& findings) const {
    std::string by_flag = "Runs use its profile with --profile " + shell_word(json_);
    if (!profile_) return by_flag;
    const Profile profile = findings.profile();
    std::error_code absent;
    if (!findings.adopted && profile.failed.empty() &&
        !std::filesystem::exists(*profile_, absent)) {
      return "No profile is stored: later runs go on with " + findings.source_of_speeds + ".";
    }
    try {
      store_profile(*profile_, {profile, findings.faults}, findings.device);
    } catch (const WriteError& error) {
      log_warning(error.what());
      return by_flag;
    }
    findings.report.stored_profile = digest_of(profile);
    return "Later runs on this device use the profile in " + *profile_;
  }

  std::string json_, html_;
  std::optional<std::string> profile_;
  Claims claims_;
  bool has_warned_ = false;
};

/// The speeds and the first failures. The hundreds of checks are on the page.
Document summary_of(const SurveyFindings& findings) {
  constexpr std::size_t most_failures = 5;
  Report report = report_to_send(findings);
  const std::vector<std::string> closing = summary_lines(report);
  std::size_t failures = 0;
  std::erase_if(report.results, [&](const Result& result) {
    if (is_failure(result)) return ++failures > most_failures;
    return std::ranges::count(result.tags, "speed") == 0;
  });
  Document document = to_document(report);
  if (report.results.empty()) document.tables.clear();
  document.closing = closing;
  return document;
}

void mention_other_gpus(const DeviceInfo& surveyed) {
  for (const DeviceInfo& other : our_devices()) {
    if (other.index == surveyed.index || other.type == DeviceType::cpu) continue;
    if (!other.unusable_reason.empty()) continue;
    log_note(fmt::format("There is also {}: survey it with --device {}", other.name, other.index));
  }
}

ExitCode survey_device(const Arguments& arguments) {
  SurveyOptions options{
      .budget = parse_at({arguments.has("--budget") ? arguments.value("--budget") : five_minutes},
                         "--budget", parse_budget),
      .quiet = arguments.is_on("--quiet")};
  options.budget = std::min<Seconds>(options.budget, std::chrono::years(1));  // For the clock.
  const std::vector<DeviceOptions> chosen = chosen_devices(arguments);
  if (chosen.size() > 1) throw InputError("a survey is of one device: name one with --device");
  const DeviceInfo device = device_to_open(chosen.front());
  catch_interrupts();
  SurveyOutputs outputs(arguments, device);
  options.rerun_flags = rerun_flags(arguments, chosen.front());
  options.earlier = stored_profile_for(arguments, device);
  options.save = [&](const SurveyFindings& findings) { outputs.save_meanwhile(findings); };
  log_note("Surveying " + device_text(device_record(device)));
  mention_other_gpus(device);

  const SurveyFindings findings = survey(device, options);
  Document summary = summary_of(findings);
  for (std::string& line : outputs.save(findings)) summary.closing.push_back(std::move(line));
  print(to_terminal(summary, stdout_terminal()));
  const std::vector<Result>& results = findings.report.results;
  const ExitCode code = results.empty() ? ExitCode::trouble : exit_code_of(results);
  return interruption().value_or(worse(code, findings.troubles.empty() ? code : ExitCode::trouble));
}

}  // namespace

Command survey_command() {
  Option device = device_flag();
  device.help = "An index, part of a name, discrete, integrated or cpu (default: the best)";
  std::erase(device.choices, every_device);
  return {.name = "survey",
          .summary = "Check, calibrate and measure this GPU, and write a file and a page to send",
          .notes = "It stores the device's profile, which later runs use without a flag.",
          .example = "--budget 2m",
          .options = {{"--budget", "TIME",
                       fmt::format("About how long to take, as in 90 (default {})", five_minutes)},
                      device,
                      {no_stored_profile, "", "Neither read nor store the device's profile"},
                      {"--quiet", "", "Show no progress"},
                      {"--json", "FILE", "The survey (default: survey-DEVICE.json)", "Reports"},
                      {"--html", "FILE", "Its page (default: beside that)", "Reports"}},
          .run = survey_device};
}

}  // namespace onegpu::app
