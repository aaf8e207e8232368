// Checks, calibrates and measures one device within a time. docs/your-gpu.md gives the steps.
#pragma once

#include <optional>
#include <string>

#include "survey/examiner.hpp"
#include "survey/findings.hpp"

namespace onegpu::app {

struct SurveyOptions {
  Seconds budget{};
  bool quiet = false;
  std::string rerun_flags;               ///< What a case's command needs to reach the same device.
  std::optional<StoredProfile> earlier;  ///< Of an earlier survey of the device.
  SaveFindings save;                     ///< Called whenever the work under way changes.
};

/// Whatever ends it early, it returns what it has found.
SurveyFindings survey(const DeviceInfo& device, const SurveyOptions& options);

}  // namespace onegpu::app
