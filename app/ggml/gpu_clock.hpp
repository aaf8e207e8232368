// Keeps a GPU at its full clock while calls are timed, as the tool does for its own kernels.
#pragma once

#include <ggml-cpp.h>

#include <functional>

#include "measure/clock.hpp"

namespace onegpu::app::ggml {

class GpuClock {
 public:
  /// The back end must outlive it.
  explicit GpuClock(ggml_backend_t backend) : backend_(backend) {}
  GpuClock(const GpuClock&) = delete;
  GpuClock& operator=(const GpuClock&) = delete;

  /// Calls `measure` again if the clock fell meanwhile. On a CPU it just calls it once.
  void at_full_speed(const std::function<void()>& measure);

 private:
  void build_burst(int side, int products);
  double burst_us();

  ggml_backend_t backend_;
  ggml_context_ptr context_;
  ggml_backend_buffer_ptr memory_;
  ggml_cgraph* burst_ = nullptr;
  ClockWatch watch_{[this] { return burst_us(); }};
};

}  // namespace onegpu::app::ggml
