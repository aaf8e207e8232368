// The command buffers of one command list: their submission, and proof that they all ran.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <set>
#include <vector>

#include "vulkan/context.hpp"
#include "vulkan/encoder.hpp"
#include "vulkan/timestamps.hpp"

namespace onegpu::vk {

class Recording {
 public:
  explicit Recording(std::shared_ptr<Context> context);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  [[nodiscard]] Context& context() const { return *context_; }
  [[nodiscard]] const std::shared_ptr<Context>& shared_context() const { return context_; }

  /// Throws InvalidArgument once the commands are submitted.
  Encoder& encoder();
  /// The open command buffer, after a barrier from the commands so far to one of `stage`.
  VkCommandBuffer after_barrier(VkPipelineStageFlags stage) {
    return encoder().after_barrier(stage);
  }
  /// Keeps alive what a command refers to.
  void hold(std::shared_ptr<const void> resource);
  void copy(const std::shared_ptr<Allocation>& from, const std::shared_ptr<Allocation>& to,
            const VkBufferCopy& region);
  void fill(const std::shared_ptr<Allocation>& target, std::uint32_t word, std::uint64_t offset = 0,
            std::uint64_t bytes = VK_WHOLE_SIZE);
  std::uint32_t timestamp();

  void submit();
  /// False if the work is still running after `timeout`.
  bool wait(std::chrono::nanoseconds timeout = std::chrono::nanoseconds::max());
  [[nodiscard]] const Timestamps& timestamps() const { return timestamps_; }

 private:
  enum class State { recording, running, finished };

  VkCommandBuffer begin_piece();
  VkCommandBuffer next_piece();
  void end_piece();

  std::shared_ptr<Context> context_;
  const Gpu& gpu_;
  std::set<std::shared_ptr<const void>> held_;
  Timestamps timestamps_;
  std::unique_ptr<SubmissionObjects> objects_;
  std::vector<VkCommandBuffer> pieces_;  ///< Each is a submission of its own.
  Encoder encoder_;
  State state_ = State::recording;
};

}  // namespace onegpu::vk
