#include "backend/job.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <system_error>
#include <vector>

#include "arrays/npy.hpp"
#include "files/files.hpp"
#include "measure/statistics.hpp"
#include "measure/stopping_rule.hpp"
#include "model/describe.hpp"
#include "model/text.hpp"
#include "onegpu/error.hpp"
#include "verify/fill.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

Json problem_json(const Problem& problem) {
  const Result described = planned_result({.problem = problem});
  Json fields = Json::object();
  for (const auto& field : described.problem) {
    std::visit([&](const auto& held) { fields[field.first] = held; }, field.second);
  }
  return fields;
}

/// Not by replace_file(), which waits for the disk: a job's files can always be made again.
void write_file(const fs::path& path, const Array& array) {
  std::error_code ignored;
  fs::remove(path, ignored);  // A program may have left a FIFO or a link in its place.
  std::ofstream file(path, std::ios::binary);
  write_npy(file, array);
  file.close();
  if (!file) {
    throw WriteError(fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
  }
}

Timing timing_of(const Json& answer) {
  const std::string method = answer.value("method", "");
  Timing timing{.method = method == "gpu-timestamps" || method == "host-clock" ? method : "backend",
                .cache = answer.value("cache", "") == "cold" ? "cold" : "hot",
                .calls_per_sample = std::max(answer.value("calls_per_sample", 1U), 1U),
                .samples_us = answer.at("samples_us").get<std::vector<double>>()};
  if (answer.contains("cold_us")) timing.cold_us = answer.at("cold_us").get<double>();
  if (timing.cold_us || timing.cache == "cold") {
    timing.cold_method = answer.value("cold_method", "") == "rotation" ? "rotation" : "eviction";
  }
  if (std::ranges::min(timing.samples_us) <= 0 || timing.cold_us.value_or(1) <= 0) {
    throw Error("the program answered with a time that is not above 0");
  }
  timing.median_us = median(timing.samples_us);
  timing.spread = spread(timing.samples_us);
  return timing;
}

Answer answer_from(const Json& json) {
  const std::string status = json.at("status").get<std::string>();
  Answer answer{json.value("message", ""), json.value("variant", "")};
  if (status == "unsupported") {
    throw Unsupported(answer.message.empty() ? "the program does not support it" : answer.message);
  }
  if (status == "error") throw Error("the program failed: " + answer.message);
  if (status != "done") {
    throw Error(
        fmt::format("the program answered with the status {}, and not done, unsupported or error",
                    in_quotes(status)));
  }
  if (!json.value("samples_us", Json()).empty()) answer.timing = timing_of(json);
  for (const Json& call : json.value("kept_calls", Json::array())) {
    answer.kept_calls.push_back({call.at("shifts").get<decltype(KeptCall::shifts)>(),
                                 call.at("output").get<std::string>()});
  }
  answer.damaged = json.value("damaged", answer.damaged);
  answer.timed_without = json.value("timed_without", "");
  return answer;
}

}  // namespace

Json write_job(const Case& the_case, const Operation& operation, const Arrays& inputs,
               const fs::path& root, const fs::path& folder) {
  const std::string output_name = operation.output().name;
  const fs::path output = folder / (output_name + ".npy");
  std::error_code error;
  fs::create_directories(root / folder, error);
  if (!error) fs::remove(root / output, error);
  if (!error) fs::remove(answer_file(root / output), error);
  if (error)
    throw WriteError(
        fmt::format("cannot write to {}: {}", (root / folder).string(), error.message()));

  Json files = Json::object();
  for (const Tensor& tensor : operation.inputs()) {
    const bool is_output = tensor.name == output_name;
    if (!tensor.saved || (is_output && !tensor.read)) continue;
    const fs::path file = folder / (tensor.name + (is_output ? "-before.npy" : ".npy"));
    // With alpha 0 a program still gets A and B, so that it needs no case of its own for that.
    if (tensor.read) {
      write_file(root / file, inputs.at(tensor.name));
    } else {
      write_file(root / file, generate(tensor, Fill::uniform, the_case.seed));
    }
    files[tensor.name] = file.generic_string();  // A folder of jobs may go to another system.
  }
  return {{"op", operation_name(the_case.problem)},
          {"problem", problem_json(operation.problem())},
          {"mode", name(the_case.mode)},
          {"inputs", files},
          {"output", output.generic_string()},
          {"timed", false}};
}

fs::path answer_file(const fs::path& output) { return output.parent_path() / "answer.json"; }

void record(const Answer& answer, Result& result) {
  if (!answer.message.empty()) add_line(result, answer.message);
  if (!answer.variant.empty()) result.variant = answer.variant;
  if (result.status != Status::failed) result.timing = answer.timing;
  if (!result.timing || answer.timed_without.empty()) return;
  result.timed_without = answer.timed_without;
  add_line(result, "timed without its " + answer.timed_without);
}

Answer parse_answer(std::string_view text) {
  try {
    return answer_from(Json::parse(text));
  } catch (const Json::exception&) {
    throw Error(
        fmt::format(R"(the program answered {}, and not a line such as {{"status": "done"}})",
                    in_quotes(text)));
  }
}

void require_plain_file(const fs::path& file) {
  if (!fs::exists(file)) throw Error("the program did not write " + file.string());
  if (!fs::is_regular_file(file)) {
    throw Error(fmt::format("the program left {}, which is not a regular file", file.string()));
  }
}

Array read_output(const Operation& operation, const fs::path& file) {
  require_plain_file(file);
  try {
    return operation.load(operation.output(), file.string());
  } catch (const InputError& error) {
    throw Error(std::string("the program's output cannot be used: ") + error.what());
  }
}

}  // namespace onegpu::app
