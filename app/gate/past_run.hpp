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
  Status status = Status::passed;  ///< Never `planned`.
  double us = 0;                   ///< 0 if it has no time.
  double spread = 0;
  double relative_clock = 1;
  std::string method;                ///< Of timing, with the cache policy.
  std::string digest, input_digest;  ///< Empty unless it vouches for them.
  std::string message, command;      ///< Empty unless it failed or is unsupported.

  [[nodiscard]] bool failed() const { return status == Status::failed || status == Status::error; }
  [[nodiscard]] bool ran() const { return status != Status::unsupported; }
};

struct PastRun {
  std::string source, label, started;
  std::string commit;  ///< Its tag of that name, if it has one.
  std::string setup;   ///< The device, its driver and the tool, for a reader.
  std::string device;  ///< With the tool, and under any driver. Only times of one device compare.
  std::string driver;
  std::string stored_profile;  ///< Its digest, or "none".
  bool complete = true;
  std::vector<PastResult> results;
};

/// Its label is the value of the tag `label_tag`, or its file if that is empty. Throws InputError.
PastRun read_past_run(const std::string& path, const std::string& label_tag);

}  // namespace onegpu::app
