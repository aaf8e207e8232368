#include "vulkan/recording.hpp"

#include <algorithm>
#include <utility>

namespace onegpu::vk {

Recording::Recording(std::shared_ptr<Context> context)
    : context_(std::move(context)),
      gpu_(context_->gpu()),
      timestamps_(gpu_),
      objects_(context_->take_objects()),
      encoder_(context_->pipelines(), begin_piece(), Encoder::Start::after_everything,
               {gpu_.adapter().habits.submission_flops, [this] { return next_piece(); }}) {}

Recording::~Recording() {
  if (state_ == State::running) gpu_.api().vkQueueWaitIdle(context_->queue());
  context_->give_back(std::move(objects_));
}

VkCommandBuffer Recording::begin_piece() {
  if (pieces_.size() == objects_->buffers.size()) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = objects_->pool.get(),
                                           .commandBufferCount = 1};
    VkCommandBuffer fresh = VK_NULL_HANDLE;
    check(gpu_.api().vkAllocateCommandBuffers(gpu_.device(), &info, &fresh), "recording");
    objects_->buffers.push_back(fresh);
  }
  VkCommandBuffer commands = objects_->buffers[pieces_.size()];
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(gpu_.api().vkBeginCommandBuffer(commands, &begin), "recording");
  pieces_.push_back(commands);
  return commands;
}

void Recording::end_piece() { check(gpu_.api().vkEndCommandBuffer(pieces_.back()), "recording"); }

VkCommandBuffer Recording::next_piece() {
  end_piece();
  return begin_piece();
}

Encoder& Recording::encoder() {
  if (state_ != State::recording) {
    throw InvalidArgument("commands", "a command list takes no more commands once it is submitted");
  }
  return encoder_;
}

void Recording::hold(std::shared_ptr<const void> resource) { held_.insert(std::move(resource)); }

void Recording::copy(const std::shared_ptr<Allocation>& from, const std::shared_ptr<Allocation>& to,
                     const VkBufferCopy& region) {
  gpu_.api().vkCmdCopyBuffer(after_barrier(VK_PIPELINE_STAGE_TRANSFER_BIT), from->buffer(),
                             to->buffer(), 1, &region);
  hold(from);
  hold(to);
}

void Recording::fill(const std::shared_ptr<Allocation>& target, std::uint32_t word,
                     std::uint64_t offset, std::uint64_t bytes) {
  gpu_.api().vkCmdFillBuffer(after_barrier(VK_PIPELINE_STAGE_TRANSFER_BIT), target->buffer(),
                             offset, bytes, word);
  hold(target);
}

std::uint32_t Recording::timestamp() {
  // A timestamp holds nothing back by itself. The barriers on both sides do.
  const std::uint32_t mark = timestamps_.write(after_barrier(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT));
  if (gpu_.adapter().habits.defers_timestamps) encoder_.start_new_buffer();
  return mark;
}

void Recording::submit() {
  const DeviceFunctions& api = gpu_.api();
  if (state_ == State::running) {
    throw InvalidArgument("commands", "wait for a command list before submitting it again");
  }
  if (state_ == State::recording) {
    api.vkCmdFillBuffer(after_barrier(VK_PIPELINE_STAGE_TRANSFER_BIT),
                        objects_->end_marker.buffer(), 0, 4, ~0U);
    after_barrier(VK_PIPELINE_STAGE_HOST_BIT);
    end_piece();
  }
  objects_->end_marker.bytes()[0] = std::byte{0};
  check(api.vkResetFences(gpu_.device(), 1, objects_->fence.out()), "submitting work");
  state_ = State::running;
  for (const VkCommandBuffer& piece : pieces_) {
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &piece};
    VkFence fence = piece == pieces_.back() ? objects_->fence.get() : VK_NULL_HANDLE;
    check(api.vkQueueSubmit(context_->queue(), 1, &info, fence), "submitting work");
  }
}

bool Recording::wait(std::chrono::nanoseconds timeout) {
  if (state_ == State::recording) {
    throw InvalidArgument("commands", "submit a command list before waiting for it");
  }
  const auto nanoseconds = static_cast<std::uint64_t>(std::max<std::int64_t>(timeout.count(), 0));
  const VkResult result =
      gpu_.api().vkWaitForFences(gpu_.device(), 1, objects_->fence.out(), VK_TRUE, nanoseconds);
  if (result == VK_TIMEOUT) return false;
  check(result, "waiting for work");
  state_ = State::finished;
  // A wait may succeed on a lost device.
  if (objects_->end_marker.bytes()[0] == std::byte{0}) {
    throw DeviceLost("the device reported work as finished without running it to its end");
  }
  timestamps_.collect();
  return true;
}

}  // namespace onegpu::vk
