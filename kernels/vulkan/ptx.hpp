// Kernels in PTX, launched from a Vulkan command buffer through VK_NVX_binary_import. That is the
// only way to the matrix instruction of NVIDIA's Hopper. No other file knows the extension.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "onegpu/plan.hpp"
#include "vulkan/adapter.hpp"
#include "vulkan/functions.hpp"

namespace onegpu::vk {

/// If the device is a Hopper that offers the extension, and this build has the kernels, adds the
/// extension to the adapter's and sets its `hopper_ptx`.
void look_for_hopper(const std::vector<VkExtensionProperties>& offered, Adapter& adapter);

bool enables_ptx(const VkDeviceCreateInfo& info);

/// Whether the driver of a device that has the extension enabled compiles PTX for sm_90a.
bool compiles_hopper_ptx(const DeviceFunctions& api);

/// The kernel's module, with the values of its constants in the place of their names.
std::string specialised_ptx(const Kernel& kernel);

class PtxKernel {
 public:
  /// The entry point is `run`. It takes a dispatch's arguments, and the number of its workgroups.
  PtxKernel(const DeviceFunctions& api, const std::string& ptx, std::uint32_t threads,
            const std::string& action);

  /// The kernel is persistent: each compute unit takes one of the workgroups after another.
  void launch(VkCommandBuffer commands, std::uint32_t workgroups, std::uint32_t compute_units,
              std::span<const std::uint32_t> arguments) const;

 private:
  Owned<VkCuModuleNVX> module_;
  Owned<VkCuFunctionNVX> function_;
  PFN_vkCmdCuLaunchKernelNVX launch_;
  std::uint32_t threads_;
};

}  // namespace onegpu::vk
