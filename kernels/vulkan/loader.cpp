#include "vulkan/loader.hpp"

#include <private_volk.h>

#include "onegpu/error.hpp"

namespace onegpu::vk {

PFN_vkGetInstanceProcAddr open_loader() {
  static const VkResult opened = volkInitialize();
  if (opened != VK_SUCCESS) {
    throw NoDevice(
        "the Vulkan loader was not found. Install it (libvulkan1 on Debian and Ubuntu) and your "
        "GPU's driver");
  }
  return vkGetInstanceProcAddr;
}

}  // namespace onegpu::vk
