#include "candidate/job_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <utility>

#include "files/files.hpp"
#include "model/describe.hpp"
#include "onegpu/error.hpp"
#include "run/memory.hpp"
#include "verify/digest.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

/// What makes the job's output what it is: the problem of its pass, and its data.
std::string key_of(const Operation& operation, const Arrays& inputs) {
  return fmt::format("{} on {}", case_id({.problem = operation.problem()}), digest(inputs));
}

}  // namespace

std::string job_list_path(const std::string& folder) {
  return (fs::path(folder) / "jobs.json").string();
}

JobExport::JobExport(std::string folder) : folder_(std::move(folder)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  // If this export is cut short, an earlier list must not describe its files.
  if (!error) fs::remove(job_list_path(folder_), error);
  if (error) throw WriteError(fmt::format("cannot write to {}: {}", folder_, error.message()));
}

void JobExport::add(Case the_case) {
  the_case.fresh_seed = the_case.fresh_seed.value_or(fresh_seed_);
  const auto add_job = [&](const Operation& operation, const Arrays& inputs) {
    Json job = write_job(the_case, operation, inputs, folder_, std::to_string(jobs_.size() + 1));
    job["case"] = case_id(the_case);
    job["fresh_seed"] = the_case.fresh_seed.value();
    job["key"] = key_of(operation, inputs);
    jobs_.push_back(std::move(job));
  };
  const auto operation = operation_of(the_case.problem);
  require_host_memory(*operation);
  for_each_run(*operation, the_case, add_job);
}

std::size_t JobExport::finish() const {
  replace_file(job_list_path(folder_), by_lines(Json{{"jobs", jobs_}}));
  return jobs_.size();
}

JobFolder::JobFolder(const std::string& folder) : list_(job_list_path(folder)) {
  const std::string complaint = list_ + " is not a list that --export wrote";
  const Json list = parse_json(read_json_text(list_), complaint);
  try {
    for (const Json& job : list.at("jobs")) {
      const std::string id = job.at("case").get<std::string>();
      if (job.contains("fresh_seed")) fresh_seeds_[id] = job.at("fresh_seed").get<std::uint64_t>();
      jobs_[id].push_back({job.at("key").get<std::string>(),
                           fs::path(folder) / job.at("output").get<std::string>()});
    }
  } catch (const Json::exception&) {
    throw InputError(complaint + ": each of its jobs has a case, a key and an output");
  }
}

void JobFolder::require_jobs_of(const Case& the_case) const {
  if (jobs_.contains(case_id(the_case))) return;
  throw InputError(
      fmt::format("{} has no job for {}; give --candidates the problems that --export had", list_,
                  case_id(the_case)));
}

Case JobFolder::as_exported(Case the_case) const {
  const auto seed = fresh_seeds_.find(case_id(the_case));
  the_case.fresh_seed = seed == fresh_seeds_.end() ? std::nullopt : std::optional(seed->second);
  return the_case;
}

std::vector<Pass> JobFolder::missing_passes() const {
  if (!fresh_seeds_.empty()) return {};
  return {Pass::sparse, Pass::fused_sparse, Pass::fused_probe, Pass::range};
}

std::pair<Answer, Array> JobFolder::outcome(const Case& the_case, const Operation& operation,
                                            const Arrays& inputs) const {
  const std::vector<Job>& jobs = jobs_.at(case_id(the_case));
  const auto job = std::ranges::find(jobs, key_of(operation, inputs), &Job::key);
  if (job == jobs.end()) {
    throw Error(
        fmt::format("{} has this case on other data; --export and --candidates need the same "
                    "seed, fill, inputs and --verify",
                    list_));
  }
  Answer answer;
  if (const fs::path file = answer_file(job->output); fs::exists(file)) {
    require_plain_file(file);
    answer = parse_answer(read_json_text(file.string()));
  }
  answer.timing.reset();  // No exported job is timed.
  return {std::move(answer), read_output(operation, job->output)};
}

Array FolderSubject::run(const Operation& operation, const Arrays& inputs) {
  auto [answer, output] = folder_.outcome(case_, operation, inputs);
  answer_ = std::move(answer);
  return std::move(output);
}

}  // namespace onegpu::app
