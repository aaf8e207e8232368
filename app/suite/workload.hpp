// What a run is asked to do, in the order of its input.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "model/case.hpp"
#include "model/result.hpp"
#include "suite/source.hpp"

namespace onegpu::app {

inline constexpr std::uint64_t suite_version = 1;

/// A row of another tool's list that no case can express.
struct Refusal {
  std::string op;
  std::string text;    ///< The row.
  std::string reason;  ///< With the row's place.
};

Refusal refusal_at(const Place& place, std::string_view op, std::string_view text,
                   std::string_view reason);

struct Entry {
  Case the_case;  ///< With a refusal, only its name, tags and count mean anything.
  std::optional<Refusal> refusal;
  std::string origin;  ///< Its place; empty for the command line.

  /// The message, after the place.
  [[nodiscard]] std::string locate(std::string_view message) const;
};

using Workload = std::deque<Entry>;

/// In parallel loops: enough to be worth a thread.
inline constexpr std::uint64_t entries_a_task = 1024;

std::string entry_id(const Entry& entry);

/// As planned_result(), or a refusal's result with the status `unsupported`.
Result describe(const Entry& entry);

/// The value of Case::variant that stands for each variant in turn.
inline constexpr std::string_view all_variants = "all";

/// Throws InputError for a forced variant that no operation of the workload has.
void check_variant_names(const Workload& workload);

/// Makes one entry of those with one id, and adds their counts. Throws InputError if they would
/// run differently.
void merge_repeats(Workload& workload);

}  // namespace onegpu::app
