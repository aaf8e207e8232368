// A survey's hand on the device. All work goes to a worker, and whatever goes wrong is a finding.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "calibrate/calibration.hpp"
#include "console/progress.hpp"
#include "survey/findings.hpp"
#include "worker/isolated_runner.hpp"

namespace onegpu::app {

/// The device does not open, or no longer does.
class DeviceGone : public std::runtime_error {
 public:
  explicit DeviceGone(const std::string& cause)
      : std::runtime_error("the device did not open: " + cause) {}
};

/// Told of the findings as they are to be kept if nothing more is heard.
using SaveFindings = std::function<void(const SurveyFindings&)>;

/// All of its functions throw DeviceGone or Interrupted.
class DeviceExaminer {
 public:
  using Clock = std::chrono::steady_clock;

  DeviceExaminer(SurveyFindings& findings, SaveFindings save, bool quiet,
                 std::string program = this_program());

  /// Runs the first case of the queue and takes it off.
  Result run_next(CaseQueue& queue);
  /// Compiles the kernels of the queue's first cases, and returns of how many.
  std::size_t compile_ahead(const CaseQueue& queue);
  void measure_peaks();
  /// It must not outlive this object.
  PlanTimer timer();

  /// From then on, work that is under way is given up with Interrupted.
  void cut_off_at(Clock::time_point end) { cutoff_ = end; }

 private:
  /// Takes a new worker if the findings' profile has changed. Only default kernels depend on it.
  void follow_profile();
  /// With its device open.
  IsolatedRunner& runner();
  void announce(const Case& the_case, std::size_t cases_left);
  void save_with_blame(const SurveyFindings& if_stopped);
  void withdraw_blame();
  std::vector<double> time(const TimedProblem& problem, std::span<const Plan> plans);

  SurveyFindings& findings_;
  SaveFindings save_;
  Progress progress_;
  WorkerOptions worker_;
  Clock::time_point cutoff_ = Clock::time_point::max();
  std::optional<IsolatedRunner> runner_;
  std::string profile_digest_;  ///< Of the runner's.
  bool file_has_blame_ = false;
};

}  // namespace onegpu::app
