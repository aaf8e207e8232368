// What --budget means.
#pragma once

#include <array>
#include <chrono>
#include <string_view>

#include "model/case.hpp"
#include "model/text.hpp"
#include "model/values.hpp"

namespace onegpu::app {

/// "90", "90s", "5m" or "2h".
inline std::chrono::duration<double> parse_budget(std::string_view text) {
  constexpr std::array<double, 3> seconds_in{1, 60, 3600};
  const std::size_t unit = std::string_view("smh").find(text.back());
  const bool has_unit = unit != std::string_view::npos;
  const double amount = parse_real(text.substr(0, text.size() - (has_unit ? 1 : 0)));
  if (amount <= 0) throw InputError(in_quotes(text) + " is not above 0");
  return std::chrono::duration<double>(amount * seconds_in.at(has_unit ? unit : 0));
}

}  // namespace onegpu::app
