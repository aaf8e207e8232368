// What tuning came to.
#pragma once

#include <cstddef>
#include <span>

#include "report/table.hpp"
#include "tune/tuner.hpp"

namespace onegpu::app {

struct TuningTally {
  std::size_t tuned = 0, improved = 0, unfinished = 0, unsupported = 0;  ///< Problems.
  std::size_t failed = 0, errors = 0;                                    ///< Trials.
};

struct TuningSummary {
  TuningTally tally;
  Document document;  ///< A row for each task, what went wrong, and the tally.
};

/// After tune().
TuningSummary summarize(std::span<const TuningTask> tasks, const tuning::Section& section);

}  // namespace onegpu::app
