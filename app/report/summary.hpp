// What a run comes to.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/result.hpp"
#include "report/report.hpp"

namespace onegpu::app {

class StatusCounts {
 public:
  explicit StatusCounts(std::span<const Result> results);
  [[nodiscard]] std::size_t operator[](Status status) const;
  /// As in "12 passed, 1 failed, 2 unsupported".
  [[nodiscard]] std::string text() const;

 private:
  std::array<std::size_t, status_names.size()> counts_{};
};

/// A line for each shader and back end whose cases were all unsupported, whatever its parameters.
std::vector<std::string> guests_that_never_ran(std::span<const Result> results);

/// A result's message and, after a failure, the command that reproduces it.
std::string explanation(const Result& result);

/// "the whole problem" or, for a baseline that left some out, as in "all but its bias". Empty for a
/// result with no time.
std::string timed_work(const Result& result);

/// How its cold time was taken: "rotation" or "eviction". Empty if it has none.
std::string cold_method(const Timing& timing);

/// Of the median: "hot", or as in "cold by rotation". Only times that agree in it may be divided.
std::string cache_policy(const Timing& timing);

/// As in "commit=1a2b, host=lab-3".
std::string tags_text(const std::map<std::string, std::string>& tags);

/// As in "llvmpipe (cpu), driver Mesa 22.3.6".
std::string device_text(const DeviceRecord& device);

/// "f16_matrix_gflops" gives "f16 matrix".
std::string peak_name(std::string key);

/// As in "123 GFLOP/s", in the unit that the key ends in.
std::string peak_text(const std::string& key, double peak);

/// As in "onegpu-bench 0.1.0 (1a2b3c4d5e6f)".
std::string tool_text(const ToolRecord& tool);

/// The device and the build, on one line.
std::string setup_text(const Report& report);

/// What a reader must know to trust the figures: a CPU device, a reduced build, an interruption.
std::vector<std::string> caveats(const Report& report);

/// The lines that close a run: counts, a model's total time, and what limits the figures.
std::vector<std::string> summary_lines(const Report& report);

}  // namespace onegpu::app
