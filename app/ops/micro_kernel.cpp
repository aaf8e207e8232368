// Highway compiles this file once for each instruction set. Only its headers are used: Debian has
// no static library of it, and the tool must need no shared one.
#include "ops/micro_kernel.hpp"

#include <hwy/detect_compiler_arch.h>

#if HWY_ARCH_X86
#define HWY_DISABLE_PCLMUL_AES  // No part of the levels of x86-64.
#else
#define HWY_COMPILE_ONLY_STATIC  // On Arm, NEON.
#endif

#define HWY_TARGET_INCLUDE "ops/micro_kernel.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle): it includes this file
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace onegpu::app::HWY_NAMESPACE {

namespace simd = hwy::HWY_NAMESPACE;

/// The vectors of each row's sums that stay in registers. AVX-512 and NEON have 32, the others 16.
constexpr std::size_t row_vectors = HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON ? 4 : 2;

template <typename T, bool Fused>
void multiply_add(std::size_t depth, const T* left, const T* right, T* sums, std::size_t pitch) {
  constexpr simd::ScalableTag<T> tag;
  constexpr std::size_t lanes = simd::MaxLanes(tag);
  constexpr std::size_t count = MicroKernel<T>::rows * row_vectors;
  // A std::array's constructor would be compiled without the instruction set.
  simd::Vec<simd::ScalableTag<T>> held[count];
#pragma GCC unroll 24
  for (std::size_t i = 0; i < count; ++i) {
    held[i] = simd::LoadU(tag, sums + i / row_vectors * pitch + i % row_vectors * lanes);
  }
  for (std::size_t k = 0; k < depth; ++k) {
#pragma GCC unroll 24
    for (std::size_t i = 0; i < count; ++i) {
      const auto factor = simd::Set(tag, left[i / row_vectors * depth + k]);
      const auto columns = simd::LoadU(tag, right + (k * row_vectors + i % row_vectors) * lanes);
      held[i] = Fused ? simd::MulAdd(factor, columns, held[i])
                      : simd::Add(held[i], simd::Mul(factor, columns));
    }
  }
#pragma GCC unroll 24
  for (std::size_t i = 0; i < count; ++i) {
    simd::StoreU(held[i], tag, sums + i / row_vectors * pitch + i % row_vectors * lanes);
  }
}

template <typename T, bool Fused>
constexpr MicroKernel<T> kernel{row_vectors * simd::MaxLanes(simd::ScalableTag<T>()),
                                multiply_add<T, Fused>};

}  // namespace onegpu::app::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace onegpu::app {
namespace {

template <typename T, bool Fused>
MicroKernel<T> kernel_of([[maybe_unused]] VectorLevel level) {
#if HWY_TARGETS & HWY_AVX3
  if (level == VectorLevel::avx512) return N_AVX3::kernel<T, Fused>;
#endif
#if HWY_TARGETS & HWY_AVX2
  if (level == VectorLevel::avx2) return N_AVX2::kernel<T, Fused>;
#endif
#if HWY_TARGETS & HWY_SSE4
  if (level == VectorLevel::sse4) return N_SSE4::kernel<T, Fused>;
#endif
  return HWY_NAMESPACE::kernel<T, Fused>;
}

}  // namespace

VectorLevel best_vector_level() {
#if HWY_ARCH_X86
  if (__builtin_cpu_supports("avx512vl")) return VectorLevel::avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return VectorLevel::avx2;
  if (__builtin_cpu_supports("sse4.2")) return VectorLevel::sse4;
#endif
  return VectorLevel::baseline;
}

MicroKernel<float> textbook_kernel(VectorLevel level) { return kernel_of<float, false>(level); }

MicroKernel<double> fused_kernel(VectorLevel level) { return kernel_of<double, true>(level); }

}  // namespace onegpu::app
#endif
