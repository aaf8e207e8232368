// Runs cases in a worker process, so that a driver that crashes or hangs costs one case.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "calibrate/timings.hpp"
#include "peaks/limits.hpp"
#include "platform/host.hpp"
#include "platform/subprocess.hpp"
#include "run/runner.hpp"

namespace onegpu::app {

struct WorkerOptions {
  std::string program = this_program();  ///< A build of onegpu-bench.
  /// How long the driver may hold the worker up, beyond a case's time limit.
  Subprocess::Seconds patience{120};
};

/// Of a case that gave none itself.
Result error_result(const Case& the_case, const std::string& cause);

class IsolatedRunner {
 public:
  /// Of the device's options, only the index, the validation and the profile reach the worker.
  explicit IsolatedRunner(RunnerOptions options, WorkerOptions worker = {});

  /// Opens the device on first use. Throws NoDevice or Error.
  const DeviceInfo& device();
  /// Opens it too. False only for a run of CUDA or OpenCL kernels, which are then unsupported.
  bool has_device() { return !device().name.empty(); }

  /// Starts a worker unless there is one. Throws NoDevice or Error.
  void open();

  /// Throws Error or Interrupted.
  Peaks measure_peaks();

  /// Compiles the cases' kernels on all cores. What goes wrong is left for run() to meet again.
  /// Throws only Interrupted.
  void compile_ahead(std::span<const Case> cases);
  void compile_ahead(std::span<const Plan> plans);

  /// As PlanTimer::time. Throws Error or Interrupted; stage() then tells how far it came.
  std::vector<double> time(const Case& the_case, std::span<const Choice> choices);
  [[nodiscard]] const std::string& stage() const { return stage_; }

  /// As Runner::run(). Work that is given up ends with its worker, before the next case starts.
  Result run(const Case& the_case);

 private:
  using Json = nlohmann::ordered_json;

  void compile(const Json& request);
  Json ask(const Json& request, Subprocess::Seconds time_limit = {});
  Json await_answer(Subprocess::Seconds patience);
  void kill_worker();

  RunnerOptions options_;
  WorkerOptions worker_options_;
  std::optional<Subprocess> worker_;
  std::optional<DeviceInfo> device_;
  std::string stage_;  ///< Of the case that is running.
};

}  // namespace onegpu::app
