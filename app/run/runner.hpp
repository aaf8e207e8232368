// Turns cases that need a device into results.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "measure/clock.hpp"
#include "measure/measure.hpp"
#include "model/case.hpp"
#include "model/result.hpp"
#include "native/driver.hpp"
#include "onegpu/device.hpp"
#include "onegpu/profile.hpp"
#include "ops/operation.hpp"
#include "run/executor.hpp"

namespace onegpu::app {

/// Throws InputError if a file that the case reads is missing or does not fit its problem, or if
/// one that it writes cannot be made. Call it for every case before the first one runs.
void check_files(const Case& the_case);

/// How long one submission of the case may take.
std::chrono::duration<double> time_limit(const Operation& operation, const Case& the_case);

/// Has the device choose its default kernels by that profile.
void use_profile(DeviceOptions& device, Profile profile);

struct RunnerOptions {
  DeviceOptions device;
  /// Told when a case enters a stage, such as "checking" or "timing".
  std::function<void(std::string_view stage)> on_progress;
  /// Asked between the steps of a case. Once it is true, run() gives up and throws Interrupted.
  std::function<bool()> interrupted;
  /// Any but Vulkan is for a run of only such kernels, whose device is that API's own first choice.
  Api api = Api::vulkan;
};

class Runner {
 public:
  explicit Runner(RunnerOptions options = {});
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;

  /// The device, opened on first use and again after it was lost. Throws NoDevice.
  const Device& device();
  /// True after a loss or a timeout, when abandoned work may still be running.
  [[nodiscard]] bool was_lost() const { return was_lost_; }
  /// CUDA's or OpenCL's way to the run's device. Throws Unsupported.
  const Driver& driver(Api api);

  /// Submits a list of short work and waits for it. Throws DeviceLost or Interrupted.
  void execute(CommandList commands);
  /// Times short work, with a hot cache. Throws the same.
  Timing time(const std::function<void(CommandList&)>& record,
              std::optional<std::uint32_t> samples);

  /// Takes the measurement while a GPU's clock is up. Throws DeviceLost or Interrupted.
  Timing at_full_speed(const std::function<Timing()>& measure, Api api = Api::vulkan);

  /// Runs, checks and times the case. Whatever goes wrong with it is recorded in the result, and
  /// the next case can run. Throws only Interrupted.
  Result run(const Case& the_case);

 private:
  TimedWork short_work(std::function<void(Commands&)> record);
  void run_on_device(const Case& the_case, Result& result);
  void close_device();

  RunnerOptions options_;
  std::optional<Device> device_;
  std::map<Api, std::unique_ptr<Driver>> drivers_;
  std::map<Api, ClockWatch> clocks_;  ///< Of that device, as each API sees it.
  bool was_lost_ = false;
  Executor executor_;
};

}  // namespace onegpu::app
