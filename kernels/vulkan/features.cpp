#include "vulkan/features.hpp"

#include <algorithm>
#include <string_view>

namespace onegpu::vk {

std::vector<const char*> useful_extensions(const std::vector<VkExtensionProperties>& offered) {
  std::vector<const char*> useful{"VK_KHR_portability_subset",
                                  VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME};
#if ONEGPU_MATRIX_KERNELS
  useful.push_back(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME);
  useful.push_back(VK_KHR_SHADER_BFLOAT16_EXTENSION_NAME);
#endif
  std::erase_if(useful, [&](const char* name) { return !lists(offered, name); });
  return useful;
}

FeatureChain::FeatureChain(std::span<const char* const> extensions) {
  const auto chain_if = [&](std::string_view extension, auto& link) {
    if (std::ranges::count(extensions, extension) != 0) chain(head, link);
  };
  chain(head, v11);
  chain(head, v12);
  chain(head, v13);
  chain_if(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME, statistics);
#if ONEGPU_MATRIX_KERNELS
  chain_if(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME, matrix);
  chain_if(VK_KHR_SHADER_BFLOAT16_EXTENSION_NAME, bf16);
#endif
}

}  // namespace onegpu::vk
