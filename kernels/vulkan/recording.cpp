#include "vulkan/recording.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/arithmetic.hpp"

namespace onegpu::vk {
namespace {

constexpr VkPipelineStageFlags every_stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

/// The most work in one submission: about a second on a slow device of the type, where watchdogs
/// allow two.
double piece_limit(DeviceType type) {
  if (type == DeviceType::cpu) return std::numeric_limits<double>::infinity();
  return type == DeviceType::discrete ? 1.2e12 : 5e10;
}

VkAccessFlags accesses_of(VkPipelineStageFlags stage) {
  switch (stage) {
    case VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT:
      return VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
    case VK_PIPELINE_STAGE_TRANSFER_BIT:
      return VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
    case VK_PIPELINE_STAGE_HOST_BIT:
      return VK_ACCESS_HOST_READ_BIT;
    default:
      return VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
  }
}

}  // namespace

Recording::Recording(std::shared_ptr<Context> context)
    : context_(std::move(context)),
      gpu_(context_->gpu()),
      timestamps_(gpu_),
      kit_(context_->take_kit()) {
  begin_piece();
}

Recording::~Recording() {
  if (state_ == State::running) gpu_.api().vkQueueWaitIdle(gpu_.queue());
  context_->give_back(std::move(kit_));
}

void Recording::begin_piece() {
  if (pieces_.size() == kit_->buffers.size()) {
    const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = kit_->pool.get(),
                                           .commandBufferCount = 1};
    VkCommandBuffer fresh = VK_NULL_HANDLE;
    check(gpu_.api().vkAllocateCommandBuffers(gpu_.device(), &info, &fresh), "recording");
    kit_->buffers.push_back(fresh);
  }
  VkCommandBuffer commands = kit_->buffers[pieces_.size()];
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  check(gpu_.api().vkBeginCommandBuffer(commands, &begin), "recording");
  pieces_.push_back(commands);
  piece_flops_ = 0;
}

void Recording::end_piece() { check(gpu_.api().vkEndCommandBuffer(pieces_.back()), "recording"); }

VkCommandBuffer Recording::after_barrier(VkPipelineStageFlags stage) {
  if (state_ != State::recording) {
    throw InvalidArgument("commands", "a command list takes no more commands once it is submitted");
  }
  // A change of stage waits for everything, so no earlier stage needs remembering.
  const VkPipelineStageFlags source = stage == last_stage_ ? stage : every_stage;
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = accesses_of(source),
                                .dstAccessMask = accesses_of(stage)};
  gpu_.api().vkCmdPipelineBarrier(pieces_.back(), source, stage, 0, 1, &barrier, 0, nullptr, 0,
                                  nullptr);
  last_stage_ = stage;
  return pieces_.back();
}

void Recording::hold(std::shared_ptr<const void> resource) { held_.insert(std::move(resource)); }

void Recording::launch(Launch launch) {
  const VolkDeviceTable& api = gpu_.api();
  const double limit = piece_limit(gpu_.info().type);
  const double flops_each = launch.flops / launch.workgroups;
  const auto pieces = static_cast<std::uint64_t>(std::max(1.0, std::ceil(launch.flops / limit)));
  const std::uint64_t step = std::min<std::uint64_t>(divide_up(launch.workgroups, pieces),
                                                     gpu_.info().capabilities.max_workgroup_count);
  if (!launch.independent) after_barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
  for (std::uint64_t first = 0; first < launch.workgroups; first += step) {
    const auto count = static_cast<std::uint32_t>(std::min(step, launch.workgroups - first));
    if (piece_flops_ > 0 && piece_flops_ + count * flops_each > limit) {
      end_piece();
      begin_piece();
    }
    piece_flops_ += count * flops_each;
    launch.push[0] = static_cast<std::uint32_t>(first);
    api.vkCmdBindPipeline(pieces_.back(), VK_PIPELINE_BIND_POINT_COMPUTE, launch.pipeline);
    api.vkCmdPushConstants(pieces_.back(), context_->pipelines().layout(),
                           VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof launch.push, launch.push.data());
    api.vkCmdDispatch(pieces_.back(), count, 1, 1);
  }
}

void Recording::copy(const std::shared_ptr<Allocation>& from, const std::shared_ptr<Allocation>& to,
                     const VkBufferCopy& region) {
  gpu_.api().vkCmdCopyBuffer(after_barrier(VK_PIPELINE_STAGE_TRANSFER_BIT), from->buffer(),
                             to->buffer(), 1, &region);
  hold(from);
  hold(to);
}

void Recording::fill(const std::shared_ptr<Allocation>& target, std::uint32_t word) {
  gpu_.api().vkCmdFillBuffer(after_barrier(VK_PIPELINE_STAGE_TRANSFER_BIT), target->buffer(), 0,
                             VK_WHOLE_SIZE, word);
  hold(target);
}

void Recording::update(const Allocation& target, std::uint64_t offset,
                       std::span<const std::uint32_t> words) {
  constexpr std::size_t most_words = 65536 / 4;
  VkCommandBuffer commands = after_barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
  for (std::size_t first = 0; first < words.size(); first += most_words) {
    const auto part = words.subspan(first, std::min(most_words, words.size() - first));
    gpu_.api().vkCmdUpdateBuffer(commands, target.buffer(), offset + first * 4, part.size_bytes(),
                                 part.data());
  }
}

std::uint32_t Recording::timestamp() {
  // A timestamp holds nothing back by itself. The barriers on both sides do.
  return timestamps_.write(after_barrier(every_stage));
}

void Recording::submit() {
  const VolkDeviceTable& api = gpu_.api();
  if (state_ == State::running) {
    throw InvalidArgument("commands", "wait for a command list before submitting it again");
  }
  if (state_ == State::recording) {
    api.vkCmdFillBuffer(after_barrier(VK_PIPELINE_STAGE_TRANSFER_BIT), kit_->end_marker.buffer(), 0,
                        4, ~0U);
    after_barrier(VK_PIPELINE_STAGE_HOST_BIT);
    end_piece();
  }
  kit_->end_marker.bytes()[0] = std::byte{0};
  check(api.vkResetFences(gpu_.device(), 1, kit_->fence.out()), "submitting work");
  state_ = State::running;
  for (const VkCommandBuffer& piece : pieces_) {
    const VkSubmitInfo info{
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &piece};
    VkFence fence = piece == pieces_.back() ? kit_->fence.get() : VK_NULL_HANDLE;
    check(api.vkQueueSubmit(gpu_.queue(), 1, &info, fence), "submitting work");
  }
}

bool Recording::wait(std::chrono::nanoseconds timeout) {
  if (state_ == State::recording) {
    throw InvalidArgument("commands", "submit a command list before waiting for it");
  }
  const auto nanoseconds = static_cast<std::uint64_t>(std::max<std::int64_t>(timeout.count(), 0));
  const VkResult result =
      gpu_.api().vkWaitForFences(gpu_.device(), 1, kit_->fence.out(), VK_TRUE, nanoseconds);
  if (result == VK_TIMEOUT) return false;
  check(result, "waiting for work");
  state_ = State::finished;
  // A wait may succeed on a lost device.
  if (kit_->end_marker.bytes()[0] == std::byte{0}) {
    throw DeviceLost("the device reported work as finished without running it to its end");
  }
  timestamps_.collect();
  return true;
}

}  // namespace onegpu::vk
