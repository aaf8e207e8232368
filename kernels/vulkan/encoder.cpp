#include "vulkan/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "onegpu/detail/rounding.hpp"

namespace onegpu::vk {
namespace {

constexpr VkPipelineStageFlags no_stage = VK_PIPELINE_STAGE_NONE;
constexpr VkPipelineStageFlags every_stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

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

Encoder::Encoder(const Pipelines& pipelines, VkCommandBuffer commands, Start start, WorkLimit limit)
    : gpu_(pipelines.gpu()),
      layout_(pipelines.layout()),
      commands_(commands),
      last_stage_(start == Start::after_everything ? every_stage : no_stage),
      limit_(std::move(limit)) {}

VkCommandBuffer Encoder::after_barrier(VkPipelineStageFlags stage) {
  const VkPipelineStageFlags last = std::exchange(last_stage_, stage);
  // The caller's barrier leads to compute shaders, and to no other stage.
  if (last == no_stage && stage == VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT) return commands_;
  // A change of stage waits for everything, so no earlier stage needs remembering.
  const VkPipelineStageFlags source = stage == last ? stage : every_stage;
  const VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = accesses_of(source),
                                .dstAccessMask = accesses_of(stage)};
  gpu_.api().vkCmdPipelineBarrier(commands_, source, stage, 0, 1, &barrier, 0, nullptr, 0, nullptr);
  return commands_;
}

void Encoder::count_work(double flops) {
  if (buffer_flops_ > 0 && buffer_flops_ + flops > limit_.flops) start_new_buffer();
  buffer_flops_ += flops;
}

void Encoder::bind(VkPipeline pipeline, const PushConstants& push) {
  gpu_.api().vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  gpu_.api().vkCmdPushConstants(commands_, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof push,
                                push.data());
}

void Encoder::dispatch(const Dispatch& dispatch, const Executable& kernel, PushConstants push) {
  const double flops_each = dispatch.flops / dispatch.workgroups;
  const auto pieces =
      static_cast<std::uint64_t>(std::max(1.0, std::ceil(dispatch.flops / limit_.flops)));
  const std::uint64_t step = std::min<std::uint64_t>(divide_up(dispatch.workgroups, pieces),
                                                     gpu_.info().capabilities.max_workgroup_count);
  for (std::uint64_t first = 0; first < dispatch.workgroups; first += step) {
    const auto count = static_cast<std::uint32_t>(std::min(step, dispatch.workgroups - first));
    push[0] = static_cast<std::uint32_t>(first);
    count_work(count * flops_each);
    if (const auto* ptx = std::get_if<PtxKernel>(&kernel)) {
      ptx->launch(commands_, count, gpu_.info().capabilities.compute_units, push);
    } else {
      bind(handle_of(kernel), push);
      gpu_.api().vkCmdDispatch(commands_, count, 1, 1);
    }
  }
}

void Encoder::update(VkBuffer target, std::uint64_t offset, std::span<const std::uint32_t> words) {
  constexpr std::size_t most_words = 65536 / 4;
  after_barrier(VK_PIPELINE_STAGE_TRANSFER_BIT);
  for (std::size_t first = 0; first < words.size(); first += most_words) {
    const auto part = words.subspan(first, std::min(most_words, words.size() - first));
    gpu_.api().vkCmdUpdateBuffer(commands_, target, offset + first * 4, part.size_bytes(),
                                 part.data());
  }
}

void Encoder::start_new_buffer() {
  commands_ = limit_.next_buffer();
  buffer_flops_ = 0;
}

}  // namespace onegpu::vk
