// rocblas-bench and hipblaslt-bench command lines.
#pragma once

#include "import/log/logged_call.hpp"

namespace onegpu::app {

void read_rocblas_command(const LoggedCall& command, Loader& loader);
void read_hipblaslt_command(const LoggedCall& command, Loader& loader);

}  // namespace onegpu::app
