#include "survey/survey_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <regex>
#include <utility>

#include "calibrate/timings_file.hpp"
#include "onegpu/profile_file.hpp"
#include "report/json.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {
namespace {

/// A path may hold spaces, so the rest of its line goes too.
void remove_paths(std::string& text) {
  static const std::regex path(R"((^|[\s"'`(\[=:,])(~?/[^\s\d]|\.\.?/|[A-Za-z]:[\\/]|\\\\).*)");
  if (text.find_first_of("/\\") != std::string::npos) {
    text = std::regex_replace(text, path, "$1(a path)");
  }
}

enum class Interest { failure, speed, other_time, check };

Interest interest_of(const Result& result) {
  if (is_failure(result)) return Interest::failure;
  if (std::ranges::count(result.tags, "speed") != 0) return Interest::speed;
  return result.timing ? Interest::other_time : Interest::check;
}

Json calibration_json(const SurveyFindings& findings) {
  return {{"problems", findings.calibration->problems},
          {"held_against", findings.source_of_speeds},
          {"held_out_problems", findings.trial.problems},
          {"time_ratio", findings.trial.time_ratio},
          {"adopted", findings.adopted}};
}

}  // namespace

Report report_to_send(const SurveyFindings& findings) {
  Report report = findings.report;
  report.arguments = {"survey", "--budget", fmt::format("{:g}", findings.budget.count())};
  report.notes = findings.notes();
  remove_paths(report.device.driver);
  for (std::string& note : *report.notes) remove_paths(note);
  std::multimap<Interest, Result> ordered;
  for (Result& result : std::exchange(report.results, {})) {
    remove_paths(result.message);
    result.command += findings.rerun_flags;
    const Interest interest = interest_of(result);
    ordered.emplace(interest, std::move(result));
  }
  for (auto& [interest, result] : ordered) report.results.push_back(std::move(result));
  return report;
}

std::string survey_text(const SurveyFindings& findings) {
  Json survey{{"budget_seconds", findings.budget.count()},
              {"seconds", findings.spent.count()},
              {"failed_variants", findings.faults},
              {"suspect_variants", findings.suspects()},
              {"unchecked_variants", findings.unchecked()}};
  if (findings.calibration) survey["calibration"] = calibration_json(findings);
  survey["profile"] = Json::parse(profile_text(findings.profile()));
  if (findings.calibration) {
    survey["timings"] = Json::parse(timings_text(findings.calibration->timings));
  }
  // The key comes first, by which the file is told from a plain report.
  return "{\n \"survey\": " + compact(survey) + "," + to_json(report_to_send(findings)).substr(1);
}

}  // namespace onegpu::app
