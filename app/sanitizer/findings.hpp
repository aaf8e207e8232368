// Puts what the log of one dispatch shows into words.
#pragma once

#include <span>
#include <vector>

#include "sanitizer/instrument.hpp"
#include "sanitizer/sanitizer.hpp"

namespace onegpu::app::sanitizer {

/// As the host reads it back.
struct Log {
  Header header;
  std::vector<Range> ranges;
  std::vector<StrayIndex> stray_indices;
  std::vector<Access> trace;  ///< In order.
};

/// `forgives_bindings` is for a device on which no index into a binding can do harm.
void add_findings(const Instrumented& shader, std::span<const WatchedBuffer> buffers,
                  const Log& log, bool forgives_bindings, Report& report);

}  // namespace onegpu::app::sanitizer
