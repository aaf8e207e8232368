#include "cli/resume.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <utility>
#include <vector>

#include "model/describe.hpp"
#include "model/text.hpp"
#include "report/journal.hpp"
#include "report/json.hpp"
#include "report/summary.hpp"
#include "shader/shader_plan.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

/// Less the words that change no result.
std::string command_of(const Report& report) {
  std::vector<std::string> words;
  for (const std::string& word : report.arguments) {
    const std::string flag = word.substr(0, word.find('='));
    if (flag != "--resume" && flag != "--quiet") words.push_back(shell_word(valid_utf8(word)));
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::vector<std::string> files_read_by(const Case& the_case) {
  std::vector<std::string> files{the_case.candidate};
  for (const auto& [tensor, file] : the_case.inputs) files.push_back(file);
  return files;
}

/// A shader's hash covers its manifest and all that it includes.
bool ran_this_shader(const Result& result, const Case& the_case) {
  if (the_case.shader.empty()) return true;
  try {
    const std::string hash = UserShader(the_case).plan(*operation_of(the_case.problem)).hash;
    return result.guest && result.guest->hash == hash;
  } catch (const std::runtime_error&) {
    return false;  // Running the case will say why.
  }
}

}  // namespace

std::optional<EarlierRun> EarlierRun::find(const std::string& report_path) {
  const std::string journal = journal_path(report_path);
  if (fs::exists(journal)) return EarlierRun(journal, read_journal(journal));
  if (fs::exists(report_path)) return EarlierRun(report_path, read_report(report_path));
  return std::nullopt;
}

EarlierRun::EarlierRun(std::string file, Report report)
    : file_(std::move(file)), written_(fs::last_write_time(file_)), report_(std::move(report)) {
  for (Result& result : std::exchange(report_.results, {})) {
    std::string id = result.id;
    results_.emplace(std::move(id), std::move(result));
  }
}

void EarlierRun::require_same_setup(const Report& now) const {
  const auto refuse = [&](const std::string& reason) {
    throw InputError(
        fmt::format("cannot resume {}: {}\nLeave out --resume to start again.", file_, reason));
  };
  const auto require_same = [&](std::string_view what, const std::string& then,
                                const std::string& today) {
    if (then != today)
      refuse(fmt::format("its {} is\n  {}\nand this run's is\n  {}", what, then, today));
  };
  require_same("command", command_of(report_), command_of(now));
  require_same("device", device_text(report_.device), device_text(now.device));
  require_same("build", tool_text(report_.tool), tool_text(now.tool));
  if (report_.tuning && is_newer(*report_.tuning)) refuse(*report_.tuning + " has changed since");
}

std::optional<Result> EarlierRun::result_for(const Entry& entry) const {
  const auto found = results_.find(valid_utf8(entry_id(entry)));
  if (found == results_.end() || entry.refusal) return std::nullopt;
  Result result = found->second;
  if (result.status == Status::error || result.status == Status::planned ||
      result.message.ends_with(validation_remark)) {
    return std::nullopt;
  }
  // The suite may have been edited, and so may the case's files.
  Case as_run = entry.the_case;
  if (result.tuned) as_run.variant = result.variant;
  if (result.command != valid_utf8(rerun_command(as_run)) || !as_run.candidates.empty() ||
      !ran_this_shader(result, as_run) ||
      std::ranges::any_of(files_read_by(as_run), [&](auto& file) { return is_newer(file); })) {
    return std::nullopt;
  }
  result.name = as_run.name;
  result.suite = as_run.suite;
  result.tags = as_run.tags;
  result.count = as_run.count;
  result.threshold = as_run.threshold;
  return result;
}

bool EarlierRun::is_newer(const std::string& input) const {
  std::error_code absent;
  const fs::file_time_type changed = fs::last_write_time(input, absent);
  return !absent && changed > written_;
}

}  // namespace onegpu::app
