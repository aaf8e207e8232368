#include "backend/backend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <utility>
#include <vector>

#include "backend/permissions.hpp"
#include "measure/measure.hpp"
#include "model/describe.hpp"
#include "model/text.hpp"
#include "onegpu/error.hpp"
#include "ops/held_inputs.hpp"

namespace onegpu::app {
namespace {

/// What a program copies for a cold time, and how often.
Json rotation_of(const Operation& operation) {
  constexpr double most_copies = 1024;
  constexpr double most_bytes = 0x1p32;
  const ColdInputs cold = cold_inputs(operation);
  const double room = std::clamp(most_bytes / std::max(cold.bytes, 1.0), 1.0, most_copies);
  return {
      {"inputs", cold.names},
      {"copies", std::min(copies_in_a_cycle(cold.bytes_read), static_cast<std::uint32_t>(room))}};
}

}  // namespace

const std::filesystem::path& Backend::empty_folder() const {
  for (const auto& entry : std::filesystem::directory_iterator(folder_.path())) remove_all(entry);
  return folder_.path();
}

std::pair<Answer, Array> Backend::run(const Json& job, const Operation& operation,
                                      Subprocess::Seconds time_limit,
                                      const std::function<void()>& checkpoint) {
  try {
    if (!process_) process_.emplace(command_);
    process_->send(compact(job) + '\n');
    Answer answer = parse_answer(process_->read_line(time_limit, checkpoint));
    return {std::move(answer), read_output(operation, job.at("output").get<std::string>())};
  } catch (const Unsupported&) {
    throw;
  } catch (const ProcessFailure& failure) {
    process_.reset();
    throw Error(fmt::format("the program {}", failure.what()));
  } catch (...) {
    // It may have more to say, which the next job would take for its answer.
    if (process_) process_->kill();
    process_.reset();
    throw;
  }
}

BackendSubject::BackendSubject(Backend& backend, const Case& the_case,
                               Subprocess::Seconds time_limit, std::function<void()> checkpoint)
    : backend_(backend),
      case_(the_case),
      time_limit_(time_limit),
      checkpoint_(std::move(checkpoint)) {}

Array BackendSubject::run(const Operation& operation, const Arrays& inputs) {
  operation_ = &operation;
  inputs_ = &inputs;
  return run_job(case_.verify == Verify::off);
}

std::optional<Array> BackendSubject::rerun(const Array& earlier) {
  Array output = run_job(!was_timed_);
  if (same_bits(output, earlier)) return std::nullopt;
  return output;
}

std::vector<std::string> BackendSubject::stray_writes() {
  std::vector<std::string> lines;
  for (const std::string& input : damaged_) {
    lines.push_back(fmt::format("it changed its input {}", in_quotes(input)));
  }
  return lines;
}

void BackendSubject::show_timed_calls(Examiner& examiner) {
  examine_kept_calls(examiner, *inputs_, kept_calls_);
}

Array BackendSubject::run_job(bool timed) {
  // Written anew each time, since the program may have changed the files.
  Json job = write_job(case_, *operation_, *inputs_, {}, backend_.empty_folder());
  job["case"] = case_id(case_);
  if (case_.peer) job["peer"] = true;
  if (case_.like_pytorch) job["like_pytorch"] = true;
  if (timed) {
    job["timed"] = true;
    job["cache"] = name(case_.cache);
    if (case_.cold_too && case_.cache == Cache::hot) job["cold_too"] = true;
    if (case_.cold_too || case_.cache == Cache::cold) job["rotate"] = rotation_of(*operation_);
    if (case_.iterations) job["iterations"] = *case_.iterations;
    job["shiftable"] = shift_steps(*operation_, case_);
  }
  const auto start = std::chrono::steady_clock::now();
  auto [answer, output] = backend_.run(job, *operation_, time_limit_, checkpoint_);
  damaged_.insert(answer.damaged.begin(), answer.damaged.end());
  if (timed) {
    job_time_ = std::chrono::steady_clock::now() - start;
    narrow_type_ = narrow_type_of(output);
    if (case_.verify != Verify::off) kept_calls_ = load_kept_calls(*operation_, answer.kept_calls);
  } else {
    answer.timing.reset();
  }
  if (!was_timed_) answer_ = std::move(answer);
  was_timed_ = was_timed_ || timed;
  return std::move(output);
}

}  // namespace onegpu::app
