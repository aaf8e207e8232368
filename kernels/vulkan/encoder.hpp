// Puts dispatches, and the barriers between them, into any command buffer.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>

#include "vulkan/pipelines.hpp"

namespace onegpu::vk {

using PushConstants = std::array<std::uint32_t, push_words>;

/// How the owner of the command buffers has long work cut into several. By default it is not.
struct WorkLimit {
  double flops = std::numeric_limits<double>::infinity();
  std::function<VkCommandBuffer()> next_buffer;
};

class Encoder {
 public:
  /// What the first command waits for.
  enum class Start { after_everything, after_callers_barrier };

  Encoder(const Pipelines& pipelines, VkCommandBuffer commands, Start start, WorkLimit limit = {});

  /// The open command buffer, after a barrier from the commands so far to one of `stage`.
  VkCommandBuffer after_barrier(VkPipelineStageFlags stage);
  /// Cuts it at the device's grid limit and at the work limit, and adds no barrier.
  void dispatch(const Dispatch& dispatch, const Executable& kernel, PushConstants push);
  /// The words travel in the command buffer.
  void update(VkBuffer target, std::uint64_t offset, std::span<const std::uint32_t> words);
  void start_new_buffer();

 private:
  /// Starts a new buffer first if this one has no room for so much work.
  void count_work(double flops);
  void bind(VkPipeline pipeline, const PushConstants& push);

  const Gpu& gpu_;
  VkPipelineLayout layout_;
  VkCommandBuffer commands_;
  VkPipelineStageFlags last_stage_;  ///< What the next barrier waits for.
  WorkLimit limit_;
  double buffer_flops_ = 0;
};

}  // namespace onegpu::vk
