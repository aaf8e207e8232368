// Command buffers: barriers between commands, long work cut into several submissions, and proof
// that it all ran.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "vulkan/context.hpp"
#include "vulkan/timestamps.hpp"

namespace onegpu::vk {

/// A dispatch with its pipeline built and its addresses known.
struct Launch {
  VkPipeline pipeline = VK_NULL_HANDLE;
  std::array<std::uint32_t, push_words> push{};
  std::uint32_t workgroups = 0;
  double flops = 0;
  bool independent = false;
};

class Recording {
 public:
  explicit Recording(std::shared_ptr<Context> context);
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording();

  [[nodiscard]] Context& context() const { return *context_; }

  /// The open command buffer, after a barrier from the commands so far to one of `stage`.
  VkCommandBuffer after_barrier(VkPipelineStageFlags stage);
  /// Keeps alive what a command refers to.
  void hold(std::shared_ptr<const void> resource);
  void launch(Launch launch);
  void copy(const std::shared_ptr<Allocation>& from, const std::shared_ptr<Allocation>& to,
            const VkBufferCopy& region);
  void fill(const std::shared_ptr<Allocation>& target, std::uint32_t word);
  /// The words travel in the command buffer.
  void update(const Allocation& target, std::uint64_t offset, std::span<const std::uint32_t> words);
  std::uint32_t timestamp();

  void submit();
  /// False if the work is still running after `timeout`.
  bool wait(std::chrono::nanoseconds timeout = std::chrono::nanoseconds::max());
  [[nodiscard]] const Timestamps& timestamps() const { return timestamps_; }

 private:
  enum class State { recording, running, finished };

  void begin_piece();
  void end_piece();

  std::shared_ptr<Context> context_;
  const Gpu& gpu_;
  std::set<std::shared_ptr<const void>> held_;
  Timestamps timestamps_;
  std::unique_ptr<Kit> kit_;
  std::vector<VkCommandBuffer> pieces_;
  double piece_flops_ = 0;
  /// What the next barrier waits for; at first, all that was submitted earlier.
  VkPipelineStageFlags last_stage_ = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  State state_ = State::recording;
};

}  // namespace onegpu::vk
