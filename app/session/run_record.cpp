#include "session/run_record.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <system_error>
#include <utility>

#include "console/console.hpp"
#include "gate/comparison_view.hpp"
#include "model/text.hpp"
#include "report/summary.hpp"
#include "session/verdict.hpp"

namespace onegpu::app {

namespace fs = std::filesystem;

RunRecord::RunRecord(Report head, OutputPaths outputs)
    : head_(std::move(head)), outputs_(std::move(outputs)) {
  if (is_replaceable(outputs_.json)) journal_path_ = journal_path(outputs_.json);
}

void RunRecord::resume(const EarlierRun& earlier, std::map<std::size_t, Result> kept,
                       std::size_t cases) {
  results_ = std::move(kept);
  if (!results_.empty()) head_.started = earlier.report().started;
  resumed_from_ = earlier.file();
  log_note(fmt::format("Resuming: {} of {} are taken from {}.", results_.size(),
                       count_of(cases, "case"), resumed_from_));
}

void RunRecord::add(std::size_t index, Result result) {
  const Result& added = results_.emplace(index, std::move(result)).first->second;
  if (journal_path_.empty() || journal_failed_) return;
  try {
    journal_ ? journal_->add(added) : start_journal();
  } catch (const WriteError& error) {
    journal_failed_ = true;
    log_warning(fmt::format("{}; further results are not saved until the run ends", error.what()));
  }
}

void RunRecord::start_journal() {
  keep_old(journal_path_);
  journal_.emplace(journal_path_, report());
}

Report RunRecord::report() const {
  Report report = head_;
  for (const auto& [index, result] : results_) report.results.push_back(result);
  return report;
}

void RunRecord::keep_old(const std::string& path) {
  if (path == resumed_from_) return;
  if (const auto copy = keep_beside(path)) {
    notes_.push_back(fmt::format("The earlier {} is kept as {}.", path, *copy));
  }
}

void RunRecord::write_files(const Report& report, const Comparison* comparison) {
  if (!report.complete) {
    for (const std::string& path : paths_of(outputs_)) keep_old(path);
  }
  write_outputs(report, outputs_, comparison);
  if (journal_path_.empty()) return;
  if (!journal_) keep_old(journal_path_);
  std::error_code absent;
  fs::remove(journal_path_, absent);
}

ExitCode RunRecord::publish(const Report& report, const Comparison* comparison) {
  ExitCode code = exit_code_of(report.results);
  if (comparison != nullptr && !comparison->passed()) code = ExitCode::failed;
  const auto attempt = [&](const auto& write) {
    try {
      write();
    } catch (const WriteError& error) {
      log_error(error.what());
      code = worse(code, ExitCode::trouble);
    }
  };
  // The files come first: a reader that closes the pipe must not cost them.
  attempt([&] { write_files(report, comparison); });
  if (writes_to_stdout(outputs_)) {
    for (const std::string& line : summary_lines(report)) log_note(line);
    if (comparison != nullptr) log_note(to_terminal(to_document(*comparison), {}));
  } else {
    attempt([&] {
      print(to_terminal(report, stdout_terminal()));
      if (comparison != nullptr)
        print('\n' + to_terminal(to_document(*comparison), stdout_terminal()));
    });
  }
  for (const std::string& note : notes_) log_note(note);
  if (!journal_path_.empty() && (!report.complete || fs::exists(journal_path_))) {
    log_note("To go on, give the same command with --resume.");
  }
  return code;
}

}  // namespace onegpu::app
