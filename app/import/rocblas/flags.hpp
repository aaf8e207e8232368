// The flags of rocblas-bench and hipblaslt-bench, which are also their YAML's keys and tables'
// columns.
#pragma once

#include <span>

#include "import/log/tool_flags.hpp"

namespace onegpu::app {

std::span<const ToolFlag> blas_flags();

/// Sets the flag that a key or a column stands for. Throws CannotRun for an unknown one.
void set_blas_key(const Word& key, const Word& value, ToolFlags& flags);

}  // namespace onegpu::app
