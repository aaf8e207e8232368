// A call of a library or a benchmark, as a line of a log or a script gives it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "suite/loader.hpp"

namespace onegpu::app {

struct LoggedCall {
  void (*read)(const LoggedCall&, Loader&) = nullptr;
  std::string_view op;
  /// Without what differs from one repeat to the next, such as a prefix or a time.
  std::string text;
  Place place;
  std::uint64_t repeats = 1;
  double shortest_us = 0, longest_us = 0;  ///< Of the times that the log gives it; 0 without any.
  double total_us = 0;                     ///< Of the repeats that have a time.
  std::uint64_t timed_repeats = 0;
  bool is_profiled = false;  ///< It is a line of a profile, which accounts for all of a run's time.
  double whole_us = 0;       ///< Of that profile.

  /// The time that each of its repeats took.
  void set_time(double us) {
    if (!(us > 0)) return;
    shortest_us = longest_us = us;
    total_us = us * static_cast<double>(repeats);
    timed_repeats = repeats;
  }

  void add_times_of(const LoggedCall& other) {
    if (other.timed_repeats == 0) return;
    shortest_us = timed_repeats == 0 ? other.shortest_us : std::min(shortest_us, other.shortest_us);
    longest_us = std::max(longest_us, other.longest_us);
    total_us += other.total_us;
    timed_repeats += other.timed_repeats;
  }
};

}  // namespace onegpu::app
