#include "run/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "accelerator/vulkan.hpp"
#include "measure/measure.hpp"
#include "model/describe.hpp"
#include "run/attempt.hpp"
#include "run/case_files.hpp"
#include "run/device_subject.hpp"
#include "run/memory.hpp"
#include "run/sanitized_run.hpp"
#include "run/user_kernel.hpp"
#include "run/user_shader.hpp"

namespace onegpu::app {
namespace {

constexpr std::chrono::minutes limit_of_short_work{1};

std::function<void(Commands&)> plain_arithmetic(const Device& device) {
  constexpr GemmProblem problem{.m = 1024, .n = 1024, .k = 256};
  const auto filled = [&](std::uint64_t elements) {
    return device.upload(std::vector<float>(elements, 1));
  };
  const GemmBuffers buffers{filled(problem.m * problem.k), filled(problem.k * problem.n),
                            filled(problem.m * problem.n)};
  return [problem, buffers](Commands& commands) {
    vulkan(commands).gemm(problem, buffers, {.matrix_units = false});
  };
}

/// What a case shares with its shrunk forms.
struct Setting {
  const Device* device;  ///< Null for a CUDA or OpenCL kernel, which has the next.
  const Driver* driver;
  Executor& executor;
};

/// One case on an open device.
class Trial {
 public:
  Trial(const Setting& setting, const Case& the_case)
      : device_(setting.device),
        driver_(setting.driver),
        executor_(setting.executor),
        case_(the_case),
        operation_(operation_of(the_case.problem)),
        shader_(the_case.by<GuestShader>() ? std::optional<UserShader>(the_case) : std::nullopt),
        accelerator_(make_accelerator()),
        program_(make_program()) {}

  [[nodiscard]] const Operation& operation() const { return *operation_; }
  [[nodiscard]] Call call() const { return program_(*operation_); }

  /// Adds what is known of a user's shader once it is compiled.
  void describe_shader(Guest& guest) const {
    const ShaderPlan plan = shader_->plan(*operation_);
    const Resources used = driver_ != nullptr ? call().resources : resources_of(*device_, plan);
    guest = {guest.name, plan.hash, used.registers, used.spilled_bytes};
  }

  /// `time_calls` is called if the kernel is right so far, and is to call measure().
  Examination examine(const std::function<void()>& time_calls) {
    const bool is_shader = shader_ && driver_ == nullptr;
    if (!is_shader || !case_.sanitize || case_.verify == Verify::off) return check(time_calls, {});
    const sanitizer::Report report =
        run_sanitized(*device_, *operation_, case_, shader_->plan(*operation_), execute());
    Examination examination =
        report.may_crash ? failure_without_output(report.faults) : check(time_calls, report.faults);
    add_coverage(report, examination);
    return examination;
  }

  Examination check(const std::function<void()>& time_calls, std::vector<Pattern> faults) {
    subject_.emplace(*accelerator_, *operation_, program_, execute(), case_.guard_zones);
    // Only deterministic mode asks a device to keep subnormals, and matrix units never do.
    const bool keeps_subnormals = accelerator_->info().capabilities.preserve_subnormals &&
                                  case_.mode == Mode::deterministic && case_.by<OurKernel>();
    return examine_and_time(*operation_, case_, *subject_, time_calls,
                            {.may_flush = !keeps_subnormals,
                             .checkpoint = [this] { executor_.checkpoint(); },
                             .faults = std::move(faults)});
  }

  Timing measure(std::optional<std::uint32_t> iterations) {
    Timing timing = app::measure(*accelerator_, subject_->timed_calls(), case_.cache, iterations);
    if (case_.cold_too && case_.cache == Cache::hot) {
      constexpr std::uint32_t cold_samples = 15;
      const Timing cold = app::measure(*accelerator_, subject_->timed_calls(), Cache::cold,
                                       iterations.value_or(cold_samples));
      timing.cold_us = cold.median_us;
      timing.cold_method = cold.cold_method;
    }
    if (!case_.prepared) return timing;
    constexpr std::uint32_t samples = 5;
    const std::optional<TimedWork> preparation = subject_->timed_preparation();
    timing.prepare_us =
        preparation ? app::measure(*accelerator_, *preparation, case_.cache, samples).median_us : 0;
    return timing;
  }

  void release_buffers() { subject_.reset(); }

 private:
  [[nodiscard]] std::unique_ptr<Accelerator> make_accelerator() const {
    if (driver_ == nullptr) return std::make_unique<VulkanAccelerator>(*device_);
    return accelerator_for(*driver_, shader_->plan(*operation_).native);
  }

  [[nodiscard]] Program make_program() {
    const bool evicts = case_.cache == Cache::cold || case_.cold_too;
    const std::uint64_t room =
        require_memory(*operation_, accelerator_->info(), evicts ? eviction_bytes : 0);
    if (driver_ != nullptr) return kernel_program(*driver_, *shader_);
    if (shader_) return shader_program(*device_, *shader_);
    KernelOptions options = case_.kernel_options();
    options.max_scratch = room;
    return library_program(*device_, *operation_, options);
  }

  std::function<void(Commands&)> execute() {
    return
        [this](Commands& commands) { executor_.execute(commands, time_limit(*operation_, case_)); };
  }

  const Device* device_;
  const Driver* driver_;
  Executor& executor_;
  const Case& case_;
  std::unique_ptr<Operation> operation_;
  std::optional<UserShader> shader_;
  std::unique_ptr<Accelerator> accelerator_;
  Program program_;
  std::optional<DeviceSubject> subject_;
};

/// With the kernel that failed: a smaller problem might choose another.
void shrink_failure(const Setting& setting, Case failed, Result& result) {
  if (failed.by<OurKernel>()) failed.variant = result.variant;
  record_shrunk(failed, result, [&](const Case& tried) {
    Trial trial(setting, tried);
    return trial.examine([&] { trial.measure(1); }).status == Status::failed;
  });
}

}  // namespace

std::chrono::duration<double> time_limit(const Operation& operation, const Case& the_case) {
  // A minute, and for the work what a slow software driver needs.
  return std::chrono::duration<double>(the_case.timeout.value_or(60 + operation.flops() / 1e9));
}

void use_profile(DeviceOptions& device, Profile profile) {
  const auto shared = std::make_shared<const Profile>(std::move(profile));
  device.restrict_capabilities = [shared](Capabilities& known) { known.profile = shared; };
}

Runner::Runner(RunnerOptions options)
    : options_(std::move(options)), executor_(options_.interrupted) {
  if (!options_.on_progress) options_.on_progress = [](std::string_view /*stage*/) {};
}

const Device& Runner::device() {
  if (!device_) device_.emplace(options_.device);
  return *device_;
}

const Driver& Runner::driver(Api api) {
  if (!drivers_.contains(api)) {
    drivers_.emplace(api, open_driver(api, options_.api == api ? nullptr : &device().info()));
  }
  return *drivers_.at(api);
}

void Runner::close_device() {
  was_lost_ = true;
  clocks_.clear();
  drivers_.clear();
  device_.reset();
}

void Runner::execute(CommandList commands) {
  executor_.execute(*as_commands(std::move(commands)), limit_of_short_work);
}

TimedWork Runner::short_work(std::function<void(Commands&)> record) {
  return {std::move(record),
          [this](Commands& commands) { executor_.execute(commands, limit_of_short_work); }};
}

Timing Runner::time(const std::function<void(CommandList&)>& record,
                    std::optional<std::uint32_t> samples) {
  const TimedWork work = short_work([&](Commands& commands) { record(vulkan(commands)); });
  return measure(VulkanAccelerator(device()), work, Cache::hot, samples);
}

Timing Runner::at_full_speed(const std::function<Timing()>& measure, Api api) {
  const bool is_vulkan = api == Api::vulkan;
  if ((is_vulkan ? device().info() : driver(api).info()).type == DeviceType::cpu) return measure();
  if (!clocks_.contains(api)) {
    clocks_.emplace(
        api, is_vulkan
                 ? fixed_burst(VulkanAccelerator(device()), short_work(plain_arithmetic(device())))
                 : fixed_burst(driver(api), short_work(plain_arithmetic(driver(api), api))));
  }
  return clocks_.at(api).at_full_speed(measure);
}

void Runner::run_on_device(const Case& the_case, Result& result) {
  const Api api = api_of(the_case);
  const Setting setting{api == Api::vulkan ? &device() : nullptr,
                        api == Api::vulkan ? nullptr : &driver(api), executor_};
  Trial trial(setting, the_case);
  const Call call = trial.call();
  result.variant = call.variant;
  if (result.guest) trial.describe_shader(*result.guest);
  result.scratch_bytes = call.scratch * sizeof(float);
  save_inputs(trial.operation(), the_case);
  if (!call.note.empty()) add_line(result, call.note);
  if (setting.driver != nullptr && device_ && setting.driver->info().name != device_->info().name) {
    const DeviceInfo& same = setting.driver->info();
    add_line(result, fmt::format("it ran on this device as {} ({})", same.name, same.driver));
  }
  std::optional<Timing> timing;
  {
    const auto measure = [&] { return trial.measure(the_case.iterations); };
    const Examination examination = trial.examine([&] {
      options_.on_progress("timing");
      // One sample is for a run that is only about correctness.
      timing = the_case.iterations == 1 ? measure() : at_full_speed(measure, api);
    });
    record(examination, result);
    save_outputs(trial.operation(), the_case, examination);
  }
  if (result.status != Status::failed) {
    result.timing = std::move(timing);
    if (const double clock = result.timing->relative_clock.value_or(1);
        clock < lowest_trusted_clock) {
      add_line(result,
               fmt::format("timed at {:.0f}% of the GPU's best speed: it is throttled or shared",
                           100 * clock));
    }
  } else if (the_case.shrink) {
    options_.on_progress("shrinking");
    trial.release_buffers();
    shrink_failure(setting, the_case, result);
  }
}

Result Runner::run(const Case& the_case) {
  executor_.release_finished();
  return attempt(the_case, options_, [&](const Operation& /*operation*/, Result& result) {
    try {
      run_on_device(the_case, result);
    } catch (const Interrupted&) {
      close_device();
      throw;
    } catch (const DeviceLost&) {
      close_device();
      throw;
    }
  });
}

}  // namespace onegpu::app
