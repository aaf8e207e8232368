// Compiled with contraction allowed, unlike the rest of the project.
#include "ops/micro_kernel_loop.hpp"

namespace onegpu::app {

MicroKernel<double> fused_kernel(VectorLevel level) { return micro_kernel::select<double>(level); }

}  // namespace onegpu::app
