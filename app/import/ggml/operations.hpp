// From one of ggml's operations, as in MUL_MAT(type_a=f16,type_b=f32,m=16,n=1,k=256), to a case.
#pragma once

#include "import/log/logged_call.hpp"

namespace onegpu::app {

/// The text is NAME(PARAMETERS), or the name alone.
void read_ggml_operation(const LoggedCall& call, Loader& loader);

}  // namespace onegpu::app
