#include "session/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "console/console.hpp"
#include "model/describe.hpp"
#include "model/guest.hpp"
#include "model/operation.hpp"
#include "ops/held_inputs.hpp"
#include "report/summary.hpp"
#include "run/compile_ahead.hpp"
#include "session/verdict.hpp"
#include "tune/tuned_run.hpp"

namespace onegpu::app {
namespace {

/// A file may name a kernel that is gone, and --variant one of only some of a suite's operations.
std::optional<std::string> complaint_about_variant(const Case& the_case) {
  if (the_case.variant.empty()) return std::nullopt;
  const OperationModel& model = model_of(the_case.problem);
  const std::vector<VariantInfo> variants = model.variants({});
  if (std::ranges::count(variants, the_case.variant, &VariantInfo::name) > 0) return std::nullopt;
  return fmt::format("{} has no variant {}; the command `variants` lists them", model.name,
                     the_case.variant);
}

}  // namespace

Result planned(const Entry& entry) {
  Result result = describe(entry);
  if (entry.refusal) return result;
  count_work(*operation_of(entry.the_case.problem), result);
  return result;
}

Session::Session(const DeviceOptions& device, const SessionOptions& options)
    : progress_(options.quiet),
      runner_(runner_options(device, options)),
      backends_(runner_options(device)),
      candidates_(runner_options(device)) {}

void Session::load_tuning(const std::string& file) {
  if (tuning_.emplace(file, device()).winners() > 0) return;
  log_warning(fmt::format("{} has no winners for {}: tune on it", file,
                          device_text(device_record(device()))));
}

const Peaks& Session::find_peaks(const Peaks& known) {
  try {
    peaks_ = known.empty() ? runner_.measure_peaks() : known;
  } catch (const Interrupted&) {
    peaks_.clear();
  }
  return peaks_;
}

std::optional<Result> Session::run(const Workload& workload, std::size_t index) {
  const Entry& entry = workload[index];
  if (interruption()) return std::nullopt;
  if (entry.refusal) return describe(entry);
  if (const auto complaint = complaint_about_variant(entry.the_case)) {
    Result result = planned(entry);
    result.status = Status::unsupported;
    result.message = *complaint;
    return result;
  }
  progress_.begin(index + 1, workload.size(), entry_id(entry));
  const Case the_case = with_fresh_seed(entry.the_case);
  try {
    if (const auto* program = the_case.by<GuestProgram>()) return backends_.run(the_case, *program);
    if (const auto* file = the_case.by<OutputFile>()) return candidates_.judge(the_case, *file);
    if (const auto* jobs = the_case.by<JobOutputs>()) return candidates_.judge(the_case, *jobs);
    if (index >= compiled_until_ && !tuning_) compile_ahead(workload, index);
    return run_on_device(the_case);
  } catch (const Interrupted&) {
    return std::nullopt;
  }
}

Result Session::run_on_device(const Case& the_case) {
  const std::size_t messages_before = validation_messages_;
  const auto run_case = [this](const Case& tried) { return runner_.run(tried); };
  Result result = tuning_ ? run_tuned(the_case, *tuning_, run_case) : run_case(the_case);
  result.limit = binding_limit(result, peaks_);
  if (validation_messages_ > messages_before) {
    result.validation_messages = validation_messages_ - messages_before;
    add_line(result, "the validation layer reported on this case");
  }
  return result;
}

void Session::compile_ahead(const Workload& workload, std::size_t first) {
  compiled_until_ = std::min(workload.size(), first + cases_compiled_together());
  std::vector<Case> cases;
  for (std::size_t i = first; i < compiled_until_; ++i) {
    if (!workload[i].refusal) cases.push_back(workload[i].the_case);
  }
  runner_.compile_ahead(cases);
}

RunnerOptions Session::runner_options(DeviceOptions device, const SessionOptions& options) {
  if (options.validate) {
    device.on_validation_message = [this](const std::string& message) {
      ++validation_messages_;
      log_error("validation layer: " + message);
    };
  }
  return {.device = std::move(device),
          .on_progress = [this](std::string_view stage) { progress_.stage(stage); },
          .interrupted = [] { return interruption().has_value(); },
          .api = options.api};
}

}  // namespace onegpu::app
