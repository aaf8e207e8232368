#include "ops/micro_kernel_loop.hpp"

namespace onegpu::app {

VectorLevel best_vector_level() {
  if (__builtin_cpu_supports("avx512f")) return VectorLevel::avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return VectorLevel::avx2;
  return VectorLevel::sse2;
}

MicroKernel<float> textbook_kernel(VectorLevel level) { return micro_kernel::select<float>(level); }

}  // namespace onegpu::app
