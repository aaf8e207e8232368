// The HTML pages. Each is one file that needs no other.
#pragma once

#include <string>
#include <string_view>

#include "gate/history.hpp"
#include "page/overview.hpp"

namespace onegpu::app {

/// The title is markup.
std::string to_html(const Overview& overview, std::string_view title = "devices compared");
std::string to_html(const History& history);

}  // namespace onegpu::app
