#include "survey/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/describe.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

/// Another program may have taken it, so this says nothing of the variant.
bool lacked_memory(const Result& result) {
  return result.status == Status::error &&
         (result.message.find("out of device memory") != std::string::npos ||
          result.message.find("out of host memory") != std::string::npos);
}

bool is_fault_of_variant(const Result& result) {
  return is_failure(result) && !result.variant.empty() && !lacked_memory(result);
}

/// Many are only counted, by family.
std::string variants_text(const VariantKeys& keys) {
  constexpr std::size_t most_named = 6;
  if (keys.size() <= most_named) return fmt::format("{}", fmt::join(keys, ", "));
  std::map<std::string, int> counts;
  for (const std::string& key : keys) ++counts[family_key(key)];
  std::vector<std::string> parts;
  for (const auto& [family, count] : counts)
    parts.push_back(fmt::format("{} of {}", count, family));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string left_out_note(const SurveyFindings& findings) {
  const SurveyCases& left = findings.left;
  std::vector<std::string> parts;
  const auto add = [&](std::size_t count, std::string_view noun, std::string_view which) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count_of(count, noun), which));
  };
  add(left.checks.size(), "check", "of variants");
  add(left.defaults.size(), "small case", "with the default kernel");
  add(left.speeds.size() + findings.too_slow, "case", "for speed");
  if (!findings.calibration) parts.emplace_back("the calibration");
  if (findings.report.device.peaks.empty()) parts.emplace_back("the peaks");
  if (parts.empty()) return "The budget left nothing out.";
  return fmt::format("Left out, with a budget of {:g} s: {}.", findings.budget.count(),
                     fmt::join(parts, "; "));
}

std::string calibration_note(const SurveyFindings& findings) {
  const ProfileTrial& trial = findings.trial;
  std::string note = fmt::format("A profile was fitted to {}.",
                                 count_of(findings.calibration->problems, "problem"));
  if (trial.problems > 0) {
    note +=
        fmt::format(" On {}, its choices took {:.3f} times as long as those of {}.",
                    count_of(trial.problems, "other"), trial.time_ratio, findings.source_of_speeds);
  }
  return note + (findings.adopted ? " It is adopted."
                                  : " It does not replace " + findings.source_of_speeds + ".");
}

}  // namespace

void SurveyFindings::add(Result result) {
  if (is_fault_of_variant(result)) faults.insert(variant_key(result.op, result.variant));
  // A calibration may fail on a problem more than once, or on one that is also measured.
  const auto same = std::ranges::find(report.results, result.id, &Result::id);
  if (same == report.results.end()) {
    report.results.push_back(std::move(result));
  } else if (!is_failure(*same)) {
    *same = std::move(result);
  }
}

VariantKeys SurveyFindings::suspects() const {
  std::set<std::string> families;
  for (const std::string& key : faults) families.insert(family_key(key));
  VariantKeys keys;
  const auto consider = [&](const std::string& key) {
    const bool in_doubt = families.contains(family_key(key)) || failed_before.contains(key);
    if (in_doubt && !faults.contains(key)) keys.insert(key);
  };
  for (const Case& check : left.checks) consider(variant_key(check, check.variant));
  for (const Result& result : report.results) {
    if (lacked_memory(result)) consider(variant_key(result.op, result.variant));
  }
  return keys;
}

VariantKeys SurveyFindings::unchecked() const {
  VariantKeys keys;
  for (const OperationModel& model : operation_models()) {
    for (const VariantInfo& variant : model.variants(device.capabilities)) {
      if (variant.unavailable_reason.empty()) keys.insert(variant_key(model.name, variant.name));
    }
  }
  for (const Result& result : report.results) {
    if (result.status == Status::unsupported || lacked_memory(result)) continue;
    keys.erase(variant_key(result.op, result.variant));
  }
  return keys;
}

Profile SurveyFindings::profile() const {
  Profile profile = speeds;
  profile.device = device.name;
  profile.failed = faults;
  profile.failed.merge(suspects());
  return profile;
}

std::vector<std::string> SurveyFindings::notes() const {
  std::vector<std::string> lines = troubles;
  const auto list = [&](std::string_view heading, const VariantKeys& keys) {
    if (!keys.empty()) lines.push_back(fmt::format("{}: {}.", heading, variants_text(keys)));
  };
  list("These variants failed, and the profile never chooses them", faults);
  list("Nor does it choose these, which are in doubt and were not fully checked", suspects());
  if (calibration) lines.push_back(calibration_note(*this));
  lines.push_back(left_out_note(*this));
  if (const std::size_t count = unchecked().size(); count > 0) {
    lines.push_back(
        fmt::format("Nothing is known of {}, which never ran.", count_of(count, "variant")));
  }
  return lines;
}

}  // namespace onegpu::app
