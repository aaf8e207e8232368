// The system's Vulkan loader, which is opened at run time.
#pragma once

#include <vulkan/vulkan_core.h>

namespace onegpu::vk {

/// Throws NoDevice if there is none.
PFN_vkGetInstanceProcAddr open_loader();

}  // namespace onegpu::vk
