#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "round_trip.hpp"

namespace onegpu::app {

/// A line a case: its id, less the mode if that is fast, and a count above 1. A row that cannot
/// run gives its reason, and a mistake its message. The kind of text is detected unless given.
inline std::string listed(std::string text, std::string_view format = "") {
  constexpr std::string_view fast = "/fast";
  std::string lines;
  try {
    for (const Entry& entry : load_text(std::move(text), format)) {
      std::string line = entry.refusal ? "unsupported " + entry.refusal->reason : entry_id(entry);
      if (line.ends_with(fast)) line.resize(line.size() - fast.size());
      if (entry.the_case.count > 1) line += " x" + std::to_string(entry.the_case.count);
      lines += (lines.empty() ? "" : "\n") + line;
    }
  } catch (const InputError& error) {
    return std::string("mistake ") + error.what();
  }
  return lines;
}

}  // namespace onegpu::app
