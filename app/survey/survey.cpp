#include "survey/survey.hpp"

#include <fmt/format.h>

#include <map>
#include <memory>
#include <tuple>
#include <utility>

#include "console/console.hpp"
#include "peaks/limits.hpp"
#include "session/verdict.hpp"

namespace onegpu::app {
namespace {

using Clock = DeviceExaminer::Clock;

constexpr double longest_speed_call_us = 500e3;
constexpr Seconds time_for_peaks{8};
/// A profile of fewer says less than the estimates, which also pass over kernels that spill.
constexpr std::size_t fewest_fitted_problems = 4;

std::pair<Profile, std::string> best_known_speeds(const DeviceInfo& device,
                                                  const std::optional<StoredProfile>& earlier) {
  if (earlier && !earlier->profile.tiles.empty()) return {earlier->profile, "the stored profile"};
  if (const auto builtin = builtin_profile(device.name)) return {*builtin, "the built-in profile"};
  Profile estimates = estimated_profile(device.capabilities);
  estimates.tiles.clear();
  return {estimates, "the estimates"};
}

class Survey {
 public:
  Survey(const DeviceInfo& device, const SurveyOptions& options)
      : options_(options),
        findings_{.device = device,
                  .rerun_flags = options.rerun_flags,
                  .report = start_report({}),
                  .left = survey_cases(device.capabilities),
                  .budget = options.budget},
        examiner_(findings_, options.save, options.quiet) {
    findings_.report.device = device_record(device);
    findings_.report.complete = false;
    std::tie(findings_.speeds, findings_.source_of_speeds) =
        best_known_speeds(device, options.earlier);
    if (!options.earlier) return;
    findings_.faults = options.earlier->known_faults;
    findings_.failed_before = options.earlier->profile.failed;
  }

  SurveyFindings run() && {
    try {
      take_steps();
      findings_.report.complete = true;
    } catch (const std::exception& error) {
      if (!interruption()) {
        findings_.troubles.push_back(fmt::format("The survey ended early: {}", error.what()));
      }
    }
    findings_.spent = Clock::now() - start_;
    for (Result& result : findings_.report.results) {
      result.limit = binding_limit(result, findings_.report.device.peaks);
    }
    return std::move(findings_);
  }

 private:
  /// Each gets a share of the time that is left, so what one does not need goes to the others.
  void take_steps() {
    SurveyCases& left = findings_.left;
    run_queue(left.checks, begin("Checking every kernel", 0.42));
    calibrate_device(begin("Calibrating", 0.48));
    judge_calibration(begin("Trying the new profile", 0.2));
    run_queue(left.defaults, begin("Checking the default kernels", 0.4));
    if (time_left() > time_for_peaks) {
      until(end_of(1), [&] { examiner_.measure_peaks(); });
    }
    until(begin("Measuring", 1), [&] { measure_speeds(); });
    if (!left.checks.empty()) run_queue(left.checks, begin("Checking more kernels", 0.9));
  }

  [[nodiscard]] Seconds time_left() const { return options_.budget - (Clock::now() - start_); }

  [[nodiscard]] Clock::time_point end_of(double share) const {
    return Clock::now() + std::chrono::duration_cast<Clock::duration>(share * time_left());
  }

  Clock::time_point begin(std::string_view step, double share) {
    findings_.spent = Clock::now() - start_;
    if (!options_.quiet && time_left().count() > 0) {
      log_note(fmt::format("{} ({:.0f} s left)", step, time_left().count()));
    }
    return end_of(share);
  }

  /// For work of unknown length. Checks are never cut off, since that would hide a hang.
  void until(Clock::time_point end, const std::function<void()>& work) {
    examiner_.cut_off_at(end);
    try {
      if (Clock::now() < end) work();
    } catch (const Interrupted&) {
      if (interruption()) throw;
    }
    examiner_.cut_off_at(Clock::time_point::max());
  }

  /// However short the budget, one case is run.
  void run_queue(CaseQueue& queue, Clock::time_point end) {
    std::size_t compiled = 0;
    while (!queue.empty() && (Clock::now() < end || findings_.report.results.empty())) {
      if (compiled == 0) compiled = examiner_.compile_ahead(queue);
      examiner_.run_next(queue);
      --compiled;
    }
  }

  [[nodiscard]] Capabilities device_with(Profile profile) const {
    profile.failed = findings_.profile().failed;
    Capabilities device = findings_.device.capabilities;
    device.profile = std::make_shared<Profile>(std::move(profile));
    return device;
  }

  void calibrate_device(Clock::time_point end) {
    if (Clock::now() >= end) return;
    const Timings none{findings_.device.name, device_with(findings_.speeds)};
    Calibration calibration =
        calibrate(none, findings_.left.calibration, examiner_.timer(), end - Clock::now());
    if (calibration.problems > 0) findings_.calibration = std::move(calibration);
  }

  void judge_calibration(Clock::time_point end) {
    if (!findings_.calibration || findings_.calibration->problems < fewest_fitted_problems) return;
    const Profile& fitted = findings_.calibration->profile;
    findings_.trial = try_profile(device_with(fitted), device_with(findings_.speeds),
                                  findings_.left.held_out, examiner_.timer(), end - Clock::now());
    findings_.adopted = challenger_wins(findings_.trial, !findings_.speeds.tiles.empty());
    if (findings_.adopted) findings_.speeds = fitted;
  }

  void measure_speeds() {
    CaseQueue& queue = findings_.left.speeds;
    std::map<std::string, double> us_per_flop;  // Of the latest case of each name.
    examiner_.compile_ahead(queue);
    while (!queue.empty()) {
      const Case& next = queue.front();
      if (us_per_flop[next.name] * operation_of(next.problem)->flops() > longest_speed_call_us) {
        ++findings_.too_slow;
        queue.pop_front();
      } else if (const Result result = examiner_.run_next(queue); has_speed(result)) {
        us_per_flop[result.name] = result.timing->median_us / result.flops;
      }
    }
  }

  const SurveyOptions& options_;
  Clock::time_point start_ = Clock::now();
  SurveyFindings findings_;
  DeviceExaminer examiner_;
};

}  // namespace

SurveyFindings survey(const DeviceInfo& device, const SurveyOptions& options) {
  return Survey(device, options).run();
}

}  // namespace onegpu::app
