// The HTML pages. Each is one file that needs no other.
#pragma once

#include <string>

#include "gate/history.hpp"
#include "page/overview.hpp"

namespace onegpu::app {

std::string to_html(const Overview& overview);
std::string to_html(const History& history);

}  // namespace onegpu::app
