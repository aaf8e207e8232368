// The compute pipelines of a device, each built on first use.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "vulkan/gpu.hpp"

namespace onegpu::vk {

/// All the push constants that every device has.
inline constexpr std::uint32_t push_words = 32;

class Pipelines {
 public:
  explicit Pipelines(const Gpu& gpu);

  /// One layout serves all: kernels reach their buffers by address.
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  VkPipeline get(const Kernel& kernel);
  [[nodiscard]] std::vector<KernelStatistic> statistics(const Kernel& kernel) const;

 private:
  using Pipeline = std::unique_ptr<Owned<VkPipeline>>;
  [[nodiscard]] Pipeline build(const Kernel& kernel, VkPipelineCreateFlags flags) const;

  const Gpu& gpu_;
  Owned<VkPipelineLayout> layout_;
  std::map<Kernel, Pipeline> built_;
};

}  // namespace onegpu::vk
