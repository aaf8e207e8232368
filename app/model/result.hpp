// A result is what became of a case: what the runner makes, and reports hold.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "model/layer_use.hpp"
#include "onegpu/types.hpp"

namespace onegpu::app {

using FieldValue = std::variant<bool, std::uint64_t, double, std::string>;
using FieldValues = std::vector<std::pair<std::string, FieldValue>>;

enum class Status { passed, failed, unverified, unsupported, error, planned };

inline constexpr std::array<std::string_view, 6> status_names{"passed",      "failed", "unverified",
                                                              "unsupported", "error",  "planned"};
constexpr std::string_view name(Status status) {
  return status_names.at(static_cast<size_t>(status));
}

struct Verification {
  std::string method;    ///< full, sampled or off.
  double max_error = 0;  ///< The largest absolute difference from the reference.
  double max_error_over_bound = 0;
  std::uint64_t mismatches = 0;
  std::string digest;
  std::string input_digest;
  bool repeatable = true;
  /// In units of 2^-24 times the sum of the magnitudes of an element's terms. Fast mode only.
  std::optional<double> max_scaled_error;
  std::optional<double> detectable_error;  ///< A larger one fails in any element that was checked.
  std::vector<std::string> passes;         ///< The kinds of data that the kernel was run on.
  std::uint64_t checked = 0;               ///< Elements compared with the reference.
  bool checksums = false;                  ///< Beside the samples, they covered the whole output.
  std::uint64_t flushed = 0;               ///< Differences that flushed subnormals explain.
  bool flushes_f16_subnormals = false;     ///< The kernel takes such inputs for zero.
  std::uint32_t runs = 1, distinct_outputs = 1;
  std::vector<std::string> patterns;     ///< The diagnosis of a failure.
  std::vector<std::string> blind_spots;  ///< Faults that a candidate's data cannot show.
  std::optional<std::string> shrunk_command;
  std::optional<std::string> sanitized;   ///< How much of a shader's run the sanitizer watched.
  std::vector<std::string> not_followed;  ///< What the sanitizer could not watch.
};

struct Timing {
  std::string method;  ///< How the samples were taken, as in "gpu-timestamps".
  std::string cache;   ///< hot or cold.
  double median_us = 0;
  double spread = 0;  ///< The interquartile range over the median.
  std::uint32_t calls_per_sample = 1;
  std::optional<double> cold_us;         ///< Beside a hot time, the median of the cold ones.
  std::optional<double> relative_clock;  ///< The GPU's, as a share of the best seen in the run.
  std::vector<double> samples_us;        ///< Each is the time of one call.
  std::optional<double> prepare_us;      ///< Of packing the weights once, if the case is prepared.
  /// How a cold time was taken: "rotation" or "eviction". Older reports have none, and evicted.
  std::optional<std::string> cold_method;
};

/// The measured peak that a result comes closest to.
struct Limit {
  std::string peak;  ///< A key of the device's peaks.
  double share = 0;
};

/// A user's shader or program, which ran in place of our kernel.
struct Guest {
  std::string name;                 ///< As the id has it, such as "shader=split.yaml/SLICES=2".
  std::optional<std::string> hash;  ///< Of a shader's manifest and its compiled code.
  /// Of a shader, where the driver reports them: the most of any of its passes.
  std::optional<std::uint64_t> registers, spilled_bytes;
};

struct Result {
  std::string id;
  std::string name;
  std::string suite;  ///< The name of the suite that holds the case, if one does.
  std::vector<std::string> tags;
  std::string op;
  Mode mode = Mode::fast;
  FieldValues problem;  ///< Every field, with shorthands and defaults resolved.
  bool matrix_units = true;
  bool portable = false;
  bool prepared = false;
  bool variant_forced = false;
  bool tuned = false;  ///< A tuning file chose the variant.
  std::string variant;
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> fresh_seed;
  std::string fill;
  std::uint64_t count = 1;
  std::optional<double> threshold;
  std::string command;

  Status status = Status::planned;
  std::string message;
  std::optional<Verification> verification;
  std::optional<Timing> timing;  ///< Absent for a result that failed its check.
  double flops = 0;              ///< Of one call.
  double bytes = 0;              ///< Each input read once and the output written once.
  std::uint64_t scratch_bytes = 0;
  std::optional<Limit> limit;
  std::optional<Guest> guest;
  /// What a vendor's call left out of the problem, and so of the time, as in "bias and residual".
  std::optional<std::string> timed_without;
  std::optional<std::uint64_t> validation_messages;  ///< If the validation layer gave any.
  std::optional<std::string> provenance;  ///< A digest of all that made it, where that is known.
  std::optional<std::string> role;
  std::optional<double> recorded_us, recorded_share, stored_share;
  std::vector<LayerUse> uses;
  std::optional<double> held_bytes;  ///< Of its weights, or its K and V: what stays between calls.
  bool ended_worker = false;  ///< By a crash, a hang or a lost device. Reports do not hold it.
};

}  // namespace onegpu::app
