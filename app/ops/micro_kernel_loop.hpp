// The body of the micro-kernels. Whether it fuses is up to the flags of the file that includes it.
#pragma once

#include <cstring>

#include "ops/micro_kernel.hpp"

namespace onegpu::app::micro_kernel {

/// Holds `Vectors` vectors of each row's sums in registers.
template <typename T, std::size_t Bytes, std::size_t Vectors>
[[gnu::always_inline]] inline void loop(std::size_t depth, const T* left, const T* right, T* sums,
                                        std::size_t pitch) {
  using Vector [[gnu::vector_size(Bytes)]] = T;
  constexpr std::size_t lanes = Bytes / sizeof(T);
  constexpr std::size_t count = MicroKernel<T>::rows * Vectors;
  Vector held[count];  // NOLINT(*-avoid-c-arrays): a template argument would lose the attribute
#pragma GCC unroll 24
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(&held[i], sums + i / Vectors * pitch + i % Vectors * lanes, Bytes);
  }
  for (std::size_t k = 0; k < depth; ++k) {
#pragma GCC unroll 24
    for (std::size_t i = 0; i < count; ++i) {
      Vector columns;
      std::memcpy(&columns, right + (k * Vectors + i % Vectors) * lanes, Bytes);
      held[i] += left[i / Vectors * depth + k] * columns;
    }
  }
#pragma GCC unroll 24
  for (std::size_t i = 0; i < count; ++i) {
    std::memcpy(sums + i / Vectors * pitch + i % Vectors * lanes, &held[i], Bytes);
  }
}

template <typename T, typename... Arguments>
void sse2(Arguments... arguments) {
  loop<T, 16, 2>(arguments...);
}

template <typename T, typename... Arguments>
[[gnu::target("avx2,fma")]] void avx2(Arguments... arguments) {
  loop<T, 32, 2>(arguments...);
}

template <typename T, typename... Arguments>
[[gnu::target("avx512f")]] void avx512(Arguments... arguments) {
  loop<T, 64, 4>(arguments...);
}

template <typename T>
MicroKernel<T> select(VectorLevel level) {
  if (level == VectorLevel::avx512) return {256 / sizeof(T), avx512<T>};
  if (level == VectorLevel::avx2) return {64 / sizeof(T), avx2<T>};
  return {32 / sizeof(T), sse2<T>};
}

}  // namespace onegpu::app::micro_kernel
