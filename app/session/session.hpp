// Gives each case of a run to whatever produces its output.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "backend/backend_runner.hpp"
#include "candidate/judge.hpp"
#include "console/progress.hpp"
#include "onegpu/tuning.hpp"
#include "session/session_options.hpp"
#include "suite/workload.hpp"
#include "worker/isolated_runner.hpp"

namespace onegpu::app {

/// As describe(), with the work that the case is.
Result planned(const Entry& entry);

class Session {
 public:
  Session(const DeviceOptions& device, const SessionOptions& options);

  const DeviceInfo& device() { return runner_.device(); }
  bool has_device() { return runner_.has_device(); }
  [[nodiscard]] bool validation_spoke() const { return validation_messages_ > 0; }

  void load_tuning(const std::string& file);
  /// Measures them unless some are `known`. Empty after an interruption.
  const Peaks& find_peaks(const Peaks& known);
  /// Empty after an interruption.
  std::optional<Result> run(const Workload& workload, std::size_t index);

 private:
  Result run_on_device(const Case& the_case);
  void compile_ahead(const Workload& workload, std::size_t first);
  RunnerOptions runner_options(DeviceOptions device, const SessionOptions& options = {});

  Progress progress_;
  std::size_t validation_messages_ = 0;
  std::size_t compiled_until_ = 0;
  IsolatedRunner runner_;
  BackendRunner backends_;
  CandidateJudge candidates_;
  std::optional<Tuning> tuning_;
  Peaks peaks_;
};

}  // namespace onegpu::app
