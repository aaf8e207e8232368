// Logs and scripts: finds every tool's calls among other lines, and counts their repeats.
#pragma once

#include "suite/loader.hpp"

namespace onegpu::app {

/// Holds one line and the distinct calls, so the file may be of any size.
void read_log(InputFile& file, Loader& loader);

/// Whether read_log() would find anything in this text.
bool has_call(const Source& source);

}  // namespace onegpu::app
