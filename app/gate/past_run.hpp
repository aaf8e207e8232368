// What a history keeps of one report. Thousands of whole ones would take gigabytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace onegpu::app {

struct PastResult {
  std::string id, name, suite;
  std::uint64_t count = 1;
  std::optional<double> threshold;
  bool failed = false;
  double us = 0;  ///< 0 if it has no time.
  double spread = 0;
  double relative_clock = 1;
  std::string method;  ///< Of timing, with the cache policy.
};

struct PastRun {
  std::string source, label, started;
  std::string setup;  ///< The device, its driver and the tool. Only times of one setup compare.
  std::vector<PastResult> results;  ///< Those that ran.
};

/// Its label is the value of the tag `label_tag`, or its file if that is empty. Throws InputError.
PastRun read_past_run(const std::string& path, const std::string& label_tag);

}  // namespace onegpu::app
