// The processor's flush-to-zero mode, for which C++ has no name.
#pragma once

#include <cfenv>
#include <cstdint>

namespace onegpu::app {

/// While it lives, this thread takes subnormal operands and results for zero.
class FlushToZero {
 public:
  FlushToZero() {
    std::fegetenv(&saved_);
#if defined(__x86_64__)
    constexpr std::uint32_t results_and_operands = 1U << 15 | 1U << 6;  // MXCSR's FTZ and DAZ.
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | results_and_operands);
#elif defined(__aarch64__)
    constexpr std::uint64_t results_and_operands = 1U << 24;  // FPCR's FZ.
    std::uint64_t control = 0;
    asm volatile("mrs %0, fpcr" : "=r"(control));
    asm volatile("msr fpcr, %0" : : "r"(control | results_and_operands));
#else
#error "FlushToZero knows x86-64 and aarch64"
#endif
  }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_{};
};

}  // namespace onegpu::app
