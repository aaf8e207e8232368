#include "worker/isolated_runner.hpp"

#include <fmt/format.h>

#include <utility>

#include "model/describe.hpp"
#include "onegpu/profile_file.hpp"
#include "onegpu/resources.hpp"
#include "ops/held_inputs.hpp"
#include "ops/operation.hpp"
#include "worker/messages.hpp"
#include "worker/worker.hpp"

namespace onegpu::app {

Result error_result(const Case& the_case, const std::string& cause) {
  Result result = planned_result(the_case);
  count_work(*operation_of(the_case.problem), result);
  result.status = Status::error;
  add_line(result, cause);
  return result;
}

IsolatedRunner::IsolatedRunner(RunnerOptions options, WorkerOptions worker)
    : options_(std::move(options)), worker_options_(std::move(worker)) {}

const DeviceInfo& IsolatedRunner::device() {
  if (!device_) {
    open();
    if (options_.api != Api::vulkan) return *device_;
    device_ = list_devices().at(*options_.device.index);
    if (const auto& adjust = options_.device.restrict_capabilities) adjust(device_->capabilities);
  }
  return *device_;
}

Peaks IsolatedRunner::measure_peaks() {
  device();
  open();
  return ask({{"peaks", true}}).get<Peaks>();
}

void IsolatedRunner::compile_ahead(std::span<const Case> cases) {
  Json encoded = Json::array();
  for (const Case& the_case : cases) {
    if (the_case.by<OurKernel>()) encoded.push_back(encode(the_case));
  }
  if (encoded.size() >= 2) compile({{"compile", encoded}});
}

void IsolatedRunner::compile_ahead(std::span<const Plan> plans) {
  Json encoded = Json::array();
  for (const Plan& plan : plans) {
    for (const Kernel& kernel : kernels_of(plan)) encoded.push_back(encode(kernel));
  }
  compile({{"kernels", encoded}});
}

void IsolatedRunner::compile(const Json& request) {
  // A software driver does most of its compiling when a kernel first runs.
  if (device().type == DeviceType::cpu) return;
  try {
    open();
    ask(request);
  } catch (const Error&) {
    return;
  }
}

std::vector<double> IsolatedRunner::time(const Case& the_case, std::span<const Choice> choices) {
  Json encoded = Json::array();
  for (const auto& [variant, slices] : choices) encoded.push_back(Json::array({variant, slices}));
  device();
  open();
  return ask({{"time", {{"case", encode(the_case)}, {"choices", encoded}}}});
}

Result IsolatedRunner::run(const Case& the_case) {
  const auto operation = operation_of(the_case.problem);
  try {
    device();
    open();
    Result result =
        decode_result(ask({{"run", encode(the_case)}}, time_limit(*operation, the_case)));
    result.ended_worker = !worker_ && result.status == Status::error;
    return result;
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    if (stage_ != "shrinking") {
      Result result = error_result(the_case, error.what());
      result.ended_worker = true;
      return result;
    }
    // The case had failed by then, and a wrong result stays one.
    Case unshrunk = the_case;
    unshrunk.shrink = false;
    Result result = run(unshrunk);
    add_line(result, fmt::format("not shrunk: {}", error.what()));
    return result;
  }
}

void IsolatedRunner::open() {
  stage_.clear();
  if (worker_) return;
  worker_.emplace(worker_options_.program,
                  std::vector<std::string>{"onegpu-bench", std::string(worker_argument)},
                  Subprocess::Channel::last_argument);
  Json how{{"api", options_.api}, {"validate", options_.device.on_validation_message != nullptr}};
  if (options_.device.index) how["index"] = *options_.device.index;
  Capabilities adjusted;
  if (const auto& adjust = options_.device.restrict_capabilities) adjust(adjusted);
  if (adjusted.profile) how["profile"] = profile_text(*adjusted.profile);
  const Json opened = ask({{"open", how}});
  if (options_.api == Api::vulkan) {
    // A later worker must not settle for another device.
    options_.device.index = opened.get<std::uint32_t>();
  } else if (!device_) {
    device_ = opened.is_null() ? DeviceInfo() : decode_device(opened);
  }
}

Json IsolatedRunner::ask(const Json& request, Subprocess::Seconds time_limit) {
  std::string bytes;
  Json::to_cbor(request, bytes);
  worker_->send(bytes);
  try {
    const Json last_word = await_answer(worker_options_.patience + time_limit);
    if (last_word.contains("failure")) {
      const auto cause = last_word.at("failure").get<std::string>();
      if (last_word.at("no_device").get<bool>()) throw NoDevice(cause);
      throw Error(cause);
    }
    if (last_word.at("spent").get<bool>()) kill_worker();
    return last_word.at("answer");
  } catch (const ProcessFailure& failure) {
    worker_.reset();
    throw Error(fmt::format("the process that runs the driver {}{}", failure.what(),
                            stage_.empty() ? "" : " while " + stage_));
  } catch (...) {
    worker_.reset();
    throw;
  }
}

Json IsolatedRunner::await_answer(Subprocess::Seconds patience) {
  const auto checkpoint = [this] {
    // Even the report of an interrupted run names its device.
    if (device_ && options_.interrupted && options_.interrupted()) throw Interrupted();
  };
  for (;;) {
    Json message = Json::parse(worker_->read_line(patience, checkpoint));
    if (message.contains("answer") || message.contains("failure")) return message;
    if (message.contains("validation")) {
      options_.device.on_validation_message(message.at("validation").get<std::string>());
    } else if (message.contains("stage")) {
      stage_ = message.at("stage").get<std::string>();
      if (options_.on_progress) options_.on_progress(stage_);
    }
  }
}

void IsolatedRunner::kill_worker() {
  worker_->kill();
  worker_.reset();
}

}  // namespace onegpu::app
