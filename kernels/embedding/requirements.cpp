#include <utility>
#include <vector>

#include "embedding/enabled_features.hpp"

namespace onegpu::vulkan {
namespace {

/// Every feature that a kernel or its pipeline may use.
std::vector<VkBool32*> used_features(vk::FeatureChain& chain) {
  std::vector used{&chain.v12.bufferDeviceAddress,
                   &chain.v13.maintenance4,
                   &chain.v11.storageBuffer16BitAccess,
                   &chain.v12.storageBuffer8BitAccess,
                   &chain.head.features.shaderInt16,
                   &chain.v12.shaderInt8,
                   &chain.v12.shaderFloat16,
                   &chain.v12.vulkanMemoryModel,
                   &chain.v13.subgroupSizeControl,
                   &chain.v13.computeFullSubgroups,
                   &chain.v13.shaderIntegerDotProduct,
                   &chain.statistics.pipelineExecutableInfo,
                   &chain.v12.vulkanMemoryModelDeviceScope};
#if ONEGPU_MATRIX_KERNELS
  used.insert(used.end(), {&chain.matrix.cooperativeMatrix, &chain.bf16.shaderBFloat16Type,
                           &chain.bf16.shaderBFloat16CooperativeMatrix});
#endif
  return used;
}

}  // namespace

struct Requirements::State {
  explicit State(std::vector<const char*> names) : extensions(std::move(names)) {}

  std::vector<const char*> extensions;
  vk::FeatureChain features{extensions};
};

Requirements::Requirements(const PhysicalDevice& device) {
  const vk::InstanceFunctions api = functions_of(device);
  const vk::Adapter adapter = vk::describe_adapter(api, device.handle);
  vk::FeatureChain offered(adapter.extensions);
  if (adapter.info.unusable_reason.empty()) {
    api.vkGetPhysicalDeviceFeatures2(device.handle, &offered.head);
  }
  offered.v12.vulkanMemoryModel &= offered.v12.vulkanMemoryModelDeviceScope;
  require_usable(adapter, offered);

  state_ = std::make_shared<State>(adapter.extensions);
  const std::vector<VkBool32*> from = used_features(offered);
  const std::vector<VkBool32*> to = used_features(state_->features);
  for (std::size_t i = 0; i < from.size(); ++i) *to[i] = *from[i];
}

std::span<const char* const> Requirements::extensions() const { return state_->extensions; }

VkPhysicalDeviceFeatures2& Requirements::features() const { return state_->features.head; }

}  // namespace onegpu::vulkan
