// The compute pipelines of a device, each built on first use. For any number of threads.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "onegpu/device.hpp"
#include "vulkan/gpu.hpp"

namespace onegpu::vk {

/// All the push constants that every device has.
inline constexpr std::uint32_t push_words = 32;

class Pipelines {
 public:
  explicit Pipelines(const Gpu& gpu, VkPipelineCache cache = VK_NULL_HANDLE);

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  /// One layout serves all: kernels reach their buffers by address.
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  VkPipeline get(const Kernel& kernel);
  /// One for each dispatch.
  std::vector<VkPipeline> of(std::span<const Dispatch> dispatches);
  /// Empty where the driver reports none.
  std::vector<KernelStatistic> statistics(const Kernel& kernel);

 private:
  using Pipeline = std::unique_ptr<Owned<VkPipeline>>;
  [[nodiscard]] Pipeline build(const Kernel& kernel) const;

  const Gpu& gpu_;
  VkPipelineCache cache_;
  Owned<VkPipelineLayout> layout_;
  std::mutex mutex_;
  std::map<Kernel, Pipeline> built_;
};

}  // namespace onegpu::vk
