// What --resume takes over from an earlier run.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include "report/report.hpp"
#include "suite/workload.hpp"

namespace onegpu::app {

/// Ends the message of a case during which the validation layer had something to say.
inline constexpr std::string_view validation_remark = "the validation layer reported on this case";

class EarlierRun {
 public:
  /// The run that last wrote to this JSON report or its journal, if one did. Throws InputError.
  static std::optional<EarlierRun> find(const std::string& report_path);

  [[nodiscard]] const std::string& file() const { return file_; }
  /// Less its results.
  [[nodiscard]] const Report& report() const { return report_; }

  /// Throws InputError unless its results can stand in one report with those of this run.
  void require_same_setup(const Report& now) const;

  /// Nothing if the case must run: it has not, it ended in trouble, or it has changed since.
  [[nodiscard]] std::optional<Result> result_for(const Entry& entry) const;

 private:
  EarlierRun(std::string file, Report report);
  [[nodiscard]] bool is_newer(const std::string& input) const;

  std::string file_;
  std::filesystem::file_time_type written_;
  Report report_;
  std::unordered_map<std::string, Result> results_;
};

}  // namespace onegpu::app
