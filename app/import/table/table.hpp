// CSV and TSV: our field names, our reports, and DeepBench's two tables.
#pragma once

#include "suite/loader.hpp"

namespace onegpu::app {

/// A row is a case, and an empty cell is a default.
void read_table(InputFile& file, Loader& loader);

}  // namespace onegpu::app
