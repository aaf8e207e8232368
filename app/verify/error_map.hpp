// A picture of where an output is wrong.
#pragma once

#include <string>

#include "verify/marks.hpp"

namespace onegpu::app {

/// The content of a PNG file: red where wrong, white where right, grey where not checked. Each
/// matrix of the last two axes is a panel, and the panels fill a grid row by row. A large output
/// is scaled down, and then a pixel is red if any of its elements is wrong.
std::string draw_error_map(const Marks& marks);

}  // namespace onegpu::app
