// The Vulkan objects that a recording needs. Making them takes a driver far longer than a small
// transfer does, so they pass from one recording to the next.
#pragma once

#include <vector>

#include "vulkan/allocation.hpp"
#include "vulkan/gpu.hpp"

namespace onegpu::vk {

struct SubmissionObjects {
  explicit SubmissionObjects(const Gpu& gpu)
      : end_marker(gpu, 4, Residence::host),
        fence(gpu.device(), gpu.api().vkDestroyFence),
        pool(gpu.device(), gpu.api().vkDestroyCommandPool) {
    const VkFenceCreateInfo unsignalled{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    check(gpu.api().vkCreateFence(gpu.device(), &unsignalled, nullptr, fence.out()),
          "creating a fence");
    const VkCommandPoolCreateInfo family{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                         .queueFamilyIndex = gpu.adapter().queue_family};
    check(gpu.api().vkCreateCommandPool(gpu.device(), &family, nullptr, pool.out()),
          "creating a command pool");
  }

  Allocation end_marker;
  Owned<VkFence> fence;
  Owned<VkCommandPool> pool;
  std::vector<VkCommandBuffer> buffers;  ///< All that the pool has given out.
};

}  // namespace onegpu::vk
