#include "ggml/gpu_clock.hpp"

#include <algorithm>

#include "ggml/call_batch.hpp"
#include "onegpu/error.hpp"

namespace onegpu::app::ggml {
namespace {

constexpr int least_side = 64, largest_side = 1024;
constexpr int most_products = 64;
/// Long enough that the start of a graph and the wait for its end do not count.
constexpr double wanted_burst_us = 5e3;

}  // namespace

/// Each product waits for the one before it.
void GpuClock::build_burst(int side, int products) {
  memory_.reset();
  const std::size_t tensors = products + 2;
  context_.reset(ggml_init(
      {.mem_size = tensors * ggml_tensor_overhead() + ggml_graph_overhead(), .no_alloc = true}));
  ggml_tensor* weights = ggml_new_tensor_2d(context_.get(), GGML_TYPE_F32, side, side);
  ggml_tensor* result = ggml_dup_tensor(context_.get(), weights);
  for (int i = 0; i < products; ++i) result = ggml_mul_mat(context_.get(), weights, result);
  memory_.reset(ggml_backend_alloc_ctx_tensors(context_.get(), backend_));
  if (!memory_) throw OutOfMemory("ggml has no room for the products that raise the GPU's clock");
  ggml_backend_buffer_clear(memory_.get(), 0);
  burst_ = ggml_new_graph(context_.get());
  ggml_build_forward_expand(burst_, result);
  burst_us();  // It builds the pipelines.
}

double GpuClock::burst_us() { return compute_us(backend_, burst_); }

void GpuClock::at_full_speed(const std::function<void()>& measure) {
  const auto type = ggml_backend_dev_type(ggml_backend_get_device(backend_));
  if (type == GGML_BACKEND_DEVICE_TYPE_CPU || type == GGML_BACKEND_DEVICE_TYPE_ACCEL) {
    measure();
    return;
  }
  if (!memory_) {
    // A software driver would take minutes over the largest.
    int side = least_side;
    build_burst(side, 1);
    while (side < largest_side && burst_us() < wanted_burst_us / 4) {
      side *= 2;
      build_burst(side, 1);
    }
    build_burst(side, std::clamp(static_cast<int>(wanted_burst_us / burst_us()), 1, most_products));
  }
  watch_.at_full_speed([&] {
    measure();
    return Timing{};
  });
}

}  // namespace onegpu::app::ggml
