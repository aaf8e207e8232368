#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace onegpu::app {

/// The program of that name in the folder tools/ beside the running one, if it is there.
/// A build links those that it knows of into build/tools/, so no path is compiled in.
std::optional<std::string> bundled_tool(std::string_view name);

}  // namespace onegpu::app
