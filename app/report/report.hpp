// A report is the results of one run on one device, and what is needed to trust them.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/result.hpp"
#include "onegpu/capabilities.hpp"

namespace onegpu::app {

struct ToolRecord {
  std::string name;
  std::string version;
  std::string commit;
  std::string limitation;  ///< Which kernels the build lacks; empty in a full build.
};

struct DeviceRecord {
  std::string name;
  std::string type;  ///< discrete, integrated, virtual, cpu or other; none without a device.
  std::string driver;
  std::string api_version;
  std::uint32_t vendor_id = 0, device_id = 0;
  std::map<std::string, std::uint64_t> limits;
  std::vector<std::string> matrix_shapes;  ///< As in "16x16x16 f16".
  /// Measured limits, if they were asked for: copy_gbps, and a key that ends in _gflops for each
  /// kind of arithmetic.
  std::map<std::string, double> peaks;
};

/// Which part of a run a report holds.
struct Shard {
  std::uint32_t index = 1;  ///< Counts from 1.
  std::uint32_t count = 1;
  std::uint64_t run_cases = 0;  ///< In all shards together.
  std::string run_digest;       ///< Of their ids, to tell the shards of different runs apart.
};

struct Report {
  ToolRecord tool;
  DeviceRecord device{.name = "none", .type = "none"};
  std::string started;                 ///< UTC, as in "2026-01-31T12:00:00Z".
  std::vector<std::string> arguments;  ///< The command line, less the program.
  std::map<std::string, std::string> tags;
  std::optional<std::string> tuning;  ///< The file that --tuning named.
  std::optional<Shard> shard;
  bool complete = true;  ///< False if the run was interrupted.
  std::vector<Result> results;
  /// The digest of the device's stored profile, if that chose the default kernels.
  std::optional<std::string> stored_profile;
  /// Of a survey: what it found and what it left out, for the reader.
  std::optional<std::vector<std::string>> notes;
};

struct NamedReport {
  std::string source;  ///< Its file, for messages.
  Report report;
};

/// This build.
ToolRecord this_tool();

DeviceRecord device_record(const DeviceInfo& info);

/// A result's speed counts only if it was timed and did not fail.
bool has_speed(const Result& result);

/// `amount` a call, in 10^9 a second. Only for a result that has a speed.
double giga_rate(double amount, const Result& result);

/// A field of the problem whose value is text; empty if there is no such field.
std::string problem_word(const Result& result, std::string_view field);
/// The problem's `dtype`, or its `pixel` for an image.
std::string element_type(const Result& result);

/// Status failed or error.
bool is_failure(const Result& result);

/// A report of this build that starts now, with no device and no results yet.
Report start_report(std::vector<std::string> arguments);

}  // namespace onegpu::app
