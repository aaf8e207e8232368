#include "survey/examiner.hpp"

#include <algorithm>
#include <memory>
#include <thread>
#include <utility>

#include "model/describe.hpp"
#include "run/compile_ahead.hpp"
#include "session/verdict.hpp"
#include "suite/selection.hpp"
#include "worker/worker.hpp"

namespace onegpu::app {
namespace {

constexpr std::chrono::seconds patience{30};  ///< With a driver that gives no sign of life.
constexpr const char* stopped = "the survey ended here: it was killed, or the machine stopped";

/// A system takes a few seconds to reset a GPU that has hung.
void open_patiently(IsolatedRunner& runner) {
  constexpr int most_attempts = 4;
  for (int attempt = 1;; ++attempt) {
    try {
      return runner.open();
    } catch (const Error& error) {
      if (attempt == most_attempts) throw DeviceGone(error.what());
      std::this_thread::sleep_for(std::chrono::seconds(attempt));
    }
  }
}

std::string default_variant(const Case& the_case, const SurveyFindings& findings) try {
  Capabilities device = findings.device.capabilities;
  device.profile = std::make_shared<Profile>(findings.profile());
  return plan_of(the_case, device).variant;
} catch (const Unsupported&) {
  return {};
}

/// Once its variant has failed, the default is another.
void pin_variant(Case the_case, Result& result) {
  the_case.variant = result.variant;
  result.command = rerun_command(the_case);
}

}  // namespace

DeviceExaminer::DeviceExaminer(SurveyFindings& findings, SaveFindings save, bool quiet,
                               std::string program)
    : findings_(findings),
      save_(std::move(save)),
      progress_(quiet),
      worker_{std::move(program), patience} {}

void DeviceExaminer::follow_profile() {
  const Profile profile = findings_.profile();
  const std::string digest = digest_of(profile);
  if (std::exchange(profile_digest_, digest) == digest) return;
  RunnerOptions options{.device = {.index = findings_.device.index},
                        .on_progress = [this](std::string_view stage) { progress_.stage(stage); },
                        .interrupted = [this] { return interruption() || Clock::now() > cutoff_; }};
  use_profile(options.device, profile);
  runner_.emplace(std::move(options), worker_);
}

IsolatedRunner& DeviceExaminer::runner() {
  if (interruption()) throw Interrupted();
  if (!runner_) follow_profile();
  open_patiently(*runner_);
  return *runner_;
}

/// A kernel can stop the whole machine, so the file blames a case until that has ended.
void DeviceExaminer::announce(const Case& the_case, std::size_t cases_left) {
  const std::size_t done = findings_.report.results.size();
  progress_.begin(done + 1, done + std::max<std::size_t>(cases_left, 1), case_id(the_case));
  SurveyFindings if_stopped = findings_;
  if_stopped.add(error_result(the_case, stopped));
  save_with_blame(if_stopped);
}

void DeviceExaminer::save_with_blame(const SurveyFindings& if_stopped) {
  save_(if_stopped);
  file_has_blame_ = true;
}

void DeviceExaminer::withdraw_blame() {
  if (std::exchange(file_has_blame_, false)) save_(findings_);
}

Result DeviceExaminer::run_next(CaseQueue& queue) {
  const Case the_case = queue.front();
  if (the_case.variant.empty()) follow_profile();
  IsolatedRunner& opened = runner();
  const SurveyCases& left = findings_.left;
  announce(the_case, left.checks.size() + left.defaults.size() + left.speeds.size());
  Result result = opened.run(the_case);
  if (is_failure(result)) {
    if (result.variant.empty()) result.variant = default_variant(the_case, findings_);
    pin_variant(the_case, result);
  }
  if (the_case.iterations == 1) result.timing.reset();  // One sample is no measurement.
  queue.pop_front();
  findings_.add(result);
  return result;
}

std::size_t DeviceExaminer::compile_ahead(const CaseQueue& queue) {
  const std::size_t count = std::min(queue.size(), cases_compiled_together());
  withdraw_blame();
  if (queue.front().variant.empty()) follow_profile();
  runner().compile_ahead(std::vector(queue.begin(), queue.begin() + count));
  return count;
}

void DeviceExaminer::measure_peaks() {
  SurveyFindings if_stopped = findings_;
  if_stopped.troubles.push_back(std::string("Measuring the peaks failed: ") + stopped);
  save_with_blame(if_stopped);
  try {
    findings_.report.device.peaks = runner().measure_peaks();
  } catch (const Error& error) {
    findings_.troubles.push_back(std::string("Measuring the peaks failed: ") + error.what());
  }
}

std::vector<double> DeviceExaminer::time(const TimedProblem& problem, std::span<const Plan> plans) {
  std::vector<Choice> choices;
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    if (findings_.faults.contains(problem.tile_key(plans[i].variant))) continue;
    choices.push_back(choice_of(plans[i]));
    places.push_back(i);
  }
  IsolatedRunner& opened = runner();
  announce(problem.the_case, 1);
  try {
    const std::vector<double> measured = opened.time(problem.the_case, choices);
    std::vector<double> times(plans.size());
    for (std::size_t i = 0; i < measured.size(); ++i) times[places[i]] = measured[i];
    return times;
  } catch (const Error& error) {
    Case timed = problem.the_case;
    for (const Choice& choice : choices) {
      if (opened.stage() == timing_stage(choice.variant)) timed.variant = choice.variant;
    }
    findings_.add(error_result(timed, std::string("in the calibration: ") + error.what()));
    return {};
  }
}

PlanTimer DeviceExaminer::timer() {
  const auto compile = [this](std::span<const Plan> plans, const std::function<bool()>& go_on) {
    withdraw_blame();
    std::size_t done = 0;
    while (done < plans.size() && go_on()) {
      const auto some =
          plans.subspan(done, std::min(plans.size() - done, cases_compiled_together()));
      runner().compile_ahead(some);
      done += some.size();
    }
    return done;
  };
  return {compile, [this](const TimedProblem& problem, std::span<const Plan> plans) {
            std::vector<double> times = time(problem, plans);
            withdraw_blame();  // A fit may follow, which takes long.
            return times;
          }};
}

}  // namespace onegpu::app
