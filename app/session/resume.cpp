#include "session/resume.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>
#include <vector>

#include "model/describe.hpp"
#include "model/text.hpp"
#include "platform/signals.hpp"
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

/// A shader's hash covers its manifest and all that it includes.
bool ran_this_shader(const Result& result, const Case& the_case) {
  if (!the_case.by<GuestShader>()) return true;
  try {
    const UserShader shader(the_case);
    // Only the worker knows which compiler and driver CUDA or OpenCL would bring today.
    if (shader.api() != Api::vulkan) return false;
    return result.guest && result.guest->hash == shader.plan(*operation_of(the_case.problem)).hash;
  } catch (const Interrupted&) {
    throw;  // Or the result would be dropped from the report.
  } catch (const std::runtime_error&) {
    return false;  // Running the case will say why.
  }
}

bool ended_in_trouble(const Result& result) {
  return result.status == Status::error || result.status == Status::planned ||
         result.validation_messages;
}

}  // namespace

std::optional<EarlierRun> EarlierRun::find(const std::string& report_path) {
  const std::string journal = journal_path(report_path);
  if (fs::exists(journal)) return EarlierRun(journal, read_journal(journal));
  if (fs::exists(report_path)) return EarlierRun(report_path, read_report(report_path));
  return std::nullopt;
}

EarlierRun::EarlierRun(std::string file, Report report)
    : file_(std::move(file)), report_(std::move(report)) {
  for (Result& result : std::exchange(report_.results, {})) {
    std::string id = result.id;
    results_.emplace(std::move(id), std::move(result));
  }
}

void EarlierRun::require_same_setup(const Report& now) const {
  const auto require_same = [&](std::string_view what, const std::string& then,
                                const std::string& today) {
    if (then == today) return;
    throw InputError(
        fmt::format("cannot resume {}: its {} is\n  {}\nand this run's is\n  {}\n"
                    "Leave out --resume to start again.",
                    file_, what, then, today));
  };
  require_same("command", command_of(report_), command_of(now));
  require_same("device", device_text(report_.device), device_text(now.device));
  require_same("build", tool_text(report_.tool), tool_text(now.tool));
}

std::map<std::size_t, Result> EarlierRun::results_for(const Workload& workload,
                                                      const Provenance& provenance) const {
  std::map<std::size_t, Result> kept;
  for (std::size_t index = 0; index < workload.size(); ++index) {
    const Entry& entry = workload[index];
    const auto found = results_.find(valid_utf8(entry_id(entry)));
    if (found == results_.end()) continue;
    const Result& result = found->second;
    if (result.provenance && result.provenance == provenance.of(entry) &&
        !ended_in_trouble(result) && ran_this_shader(result, entry.the_case)) {
      // The suite may have been edited in what only describes the case.
      copy_labels(entry.the_case, kept.emplace(index, result).first->second);
    }
  }
  return kept;
}

}  // namespace onegpu::app
