// All that a survey has found so far, and what it has still to do.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "calibrate/profile_trial.hpp"
#include "calibrate/stored_profile.hpp"
#include "report/report.hpp"
#include "survey/checks.hpp"

namespace onegpu::app {

struct SurveyFindings {
  DeviceInfo device;
  std::string rerun_flags;
  Report report;
  SurveyCases left;          ///< A case leaves its queue when it has a result.
  std::size_t too_slow = 0;  ///< Cases of speed that were passed over.
  Seconds budget{}, spent{};

  /// The best speeds that are known. It has no tiles while there are only estimates.
  Profile speeds;
  std::string source_of_speeds;  ///< For a reader, as in "the built-in profile".
  std::optional<Calibration> calibration;
  ProfileTrial trial;
  bool adopted = false;  ///< `speeds` are the calibration's.

  VariantKeys faults;                 ///< Variants that were wrong, crashed or hung.
  VariantKeys failed_before;          ///< By an earlier survey, which may have met another driver.
  std::vector<std::string> troubles;  ///< What went wrong outside any case.

  /// A failure counts against `result.variant`.
  void add(Result result);

  /// Variants that still lack a check, and that failed before or whose family has a fault.
  [[nodiscard]] VariantKeys suspects() const;
  /// Variants that the device can run, and that have no result.
  [[nodiscard]] VariantKeys unchecked() const;
  /// The speeds, with the faults and the suspects as failed.
  [[nodiscard]] Profile profile() const;
  /// For the reader: what failed, what was left out, and what became of the calibration.
  [[nodiscard]] std::vector<std::string> notes() const;
};

}  // namespace onegpu::app
