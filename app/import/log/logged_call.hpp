// A call of a library or a benchmark, as a line of a log or a script gives it.
#pragma once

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
};

}  // namespace onegpu::app
