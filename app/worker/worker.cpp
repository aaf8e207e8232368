#include "worker/worker.hpp"

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "calibrate/plan_timer.hpp"
#include "onegpu/profile_file.hpp"
#include "peaks/peaks.hpp"
#include "platform/signals.hpp"
#include "platform/subprocess.hpp"
#include "run/compile_ahead.hpp"
#include "run/runner.hpp"
#include "worker/messages.hpp"

namespace onegpu::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds between_signs_of_life{200};

class Worker {
 public:
  explicit Worker(const ParentChannel& parent) : parent_(parent) {}

  void answer(const Json& request) {
    try {
      Json answer = work_on(request);
      tell({{"answer", std::move(answer)}, {"spent", runner_->was_lost()}});
    } catch (const NoDevice& error) {
      tell({{"failure", error.what()}, {"no_device", true}});
    } catch (const std::exception& error) {
      tell({{"failure", error.what()}, {"no_device", false}});
    }
  }

 private:
  Json work_on(const Json& request) {
    if (request.contains("open")) return open(request.at("open"));
    if (request.contains("peaks")) return measure_peaks(runner_.value());
    if (request.contains("compile")) return compile(request.at("compile"));
    if (request.contains("kernels")) return compile_kernels(request.at("kernels"));
    if (request.contains("time")) return time(request.at("time"));
    timer_.reset();  // A case may need its memory.
    return encode(runner_.value().run(decode_case(request.at("run"))));
  }

  Json open(const Json& how) {
    RunnerOptions options{.on_progress =
                              [this](std::string_view stage) {
                                tell({{"stage", stage}});
                              },
                          .interrupted = [this] { return !is_wanted(); }};
    options.device.pipeline_folder = usual_pipeline_folder();
    if (how.contains("index")) options.device.index = how.at("index").get<std::uint32_t>();
    if (how.contains("profile")) {
      use_profile(options.device, parse_profile(how.at("profile").get<std::string>()));
    }
    if (how.at("validate").get<bool>()) {
      options.device.on_validation_message = [this](const std::string& message) {
        tell({{"validation", message}});
      };
    }
    const Api api = options.api = how.at("api").get<Api>();
    runner_.emplace(std::move(options));
    if (api == Api::vulkan) return runner_->device().info().index;
    try {
      return encode(runner_->driver(api).info());
    } catch (const Unsupported&) {
      return nullptr;  // Each case will say what to install.
    }
  }

  Json compile(const Json& encoded) {
    std::vector<Case> cases;
    for (const Json& one : encoded) cases.push_back(decode_case(one));
    compile_ahead(runner_.value().device(), cases);
    return nullptr;
  }

  Json compile_kernels(const Json& encoded) {
    Plan all;
    for (const Json& one : encoded) all.dispatches.push_back({.kernel = decode_kernel(one)});
    compile_ahead(runner_.value().device(), {&all, 1}, [this] { return is_wanted(); });
    return nullptr;
  }

  Json time(const Json& what) {
    const TimedProblem problem = timed_problem(decode_case(what.at("case")));
    std::vector<Plan> plans;
    for (const Json& choice : what.at("choices")) {
      plans.push_back(
          problem.plan({choice.at(0), choice.at(1)}, runner_.value().device().capabilities()));
    }
    const auto name_stage = [this](const Plan& plan) {
      tell({{"stage", timing_stage(plan.variant)}});
    };
    if (!timer_) timer_ = timer_on(*runner_, name_stage);
    return timer_->time(problem, plans);
  }

  /// Gives a sign of life now and then, and so finds out when nobody listens any more.
  bool is_wanted() {
    if (Clock::now() - last_word_.load() >= between_signs_of_life) tell(Json::object());
    return !abandoned_;
  }

  /// For any thread.
  void tell(const Json& message) {
    const std::string line = compact(message) + '\n';
    const std::scoped_lock one_at_a_time(writing_);
    last_word_ = Clock::now();
    abandoned_ = abandoned_ || !parent_.send(line);
  }

  const ParentChannel& parent_;
  std::mutex writing_;
  std::atomic<Clock::time_point> last_word_ = Clock::now();
  std::atomic<bool> abandoned_ = false;
  std::optional<Runner> runner_;
  std::optional<PlanTimer> timer_;
};

ParentChannel channel_from(int socket) {
  try {
    return ParentChannel(socket);
  } catch (const std::system_error&) {
    throw InputError(std::string(worker_argument) + " is for the program's own use");
  }
}

}  // namespace

void serve_as_worker(int socket) {
  // A job scheduler signals every process of a job. What then happens is for the run to decide.
  ignore_interrupts();
  const ParentChannel parent = channel_from(socket);
  Worker worker(parent);
  for (;;) {
    const Json request =
        Json::from_cbor(parent.requests(), /*strict=*/false, /*allow_exceptions=*/false);
    if (request.is_discarded()) return;
    worker.answer(request);
  }
}

}  // namespace onegpu::app
