#include "vulkan/ptx.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string_view>

#include "vulkan/modules.hpp"

namespace onegpu::vk {
namespace {

constexpr std::string_view binary_import = VK_NVX_BINARY_IMPORT_EXTENSION_NAME;

/// The oldest version that has all our instructions. A driver refuses any that is newer than it.
constexpr std::string_view preamble = ".version 8.3\n.target sm_90a\n.address_size 64\n";

/// Vulkan does not tell the architecture, but all forms of the GH100 have their PCI ids here.
bool is_hopper(const DeviceInfo& info) {
  return info.vendor_id == 0x10de && info.capabilities.compute_units != 0 &&
         info.device_id >= 0x2300 && info.device_id < 0x2380;
}

template <typename Function>
Function find_function(const DeviceFunctions& api, const char* name) {
  const PFN_vkVoidFunction found = api.find(api.owner, name);
  if (found == nullptr) throw Unsupported(std::string("the driver has no ") + name);
  return reinterpret_cast<Function>(found);
}

#define ONEGPU_FIND(name) find_function<PFN_##name>(api, #name)

}  // namespace

void look_for_hopper(const std::vector<VkExtensionProperties>& offered, Adapter& adapter) {
  if (!is_hopper(adapter.info) || !lists(offered, binary_import)) return;
  const auto is_ptx = [](const PackedModule& module) { return module.name.starts_with("hopper/"); };
  if (std::ranges::none_of(packed_modules(), is_ptx)) return;
  adapter.extensions.push_back(VK_NVX_BINARY_IMPORT_EXTENSION_NAME);
  adapter.info.capabilities.hopper_ptx = true;
}

bool enables_ptx(const VkDeviceCreateInfo& info) {
  return std::ranges::count(std::span(info.ppEnabledExtensionNames, info.enabledExtensionCount),
                            binary_import) != 0;
}

bool compiles_hopper_ptx(const DeviceFunctions& api) {
  try {
    const PtxKernel empty(api, std::string(preamble) + ".entry run() { ret; }", 1, "trying PTX");
    return true;
  } catch (const Error&) {
    return false;
  }
}

std::string specialised_ptx(const Kernel& kernel) {
  constexpr std::string_view marker = "/* constant */ ";
  std::string_view rest = module_bytes(kernel.shader);
  rest.remove_prefix(rest.find('\n', rest.find(".address_size")));
  std::string ptx(preamble);
  for (auto at = rest.find(marker); at != std::string_view::npos; at = rest.find(marker)) {
    ptx += rest.substr(0, at);
    rest.remove_prefix(at + marker.size());
    std::size_t id = 0;
    rest.remove_prefix(static_cast<std::size_t>(
        std::from_chars(rest.data(), rest.data() + rest.size(), id).ptr - rest.data()));
    ptx += std::to_string(id < kernel.constants.size() ? kernel.constants[id] : 0);
  }
  return ptx += rest;
}

PtxKernel::PtxKernel(const DeviceFunctions& api, const std::string& ptx, std::uint32_t threads,
                     const std::string& action)
    : module_(api.owner, ONEGPU_FIND(vkDestroyCuModuleNVX)),
      function_(api.owner, ONEGPU_FIND(vkDestroyCuFunctionNVX)),
      launch_(ONEGPU_FIND(vkCmdCuLaunchKernelNVX)),
      threads_(threads) {
  const VkCuModuleCreateInfoNVX source{.sType = VK_STRUCTURE_TYPE_CU_MODULE_CREATE_INFO_NVX,
                                       .dataSize = ptx.size() + 1,
                                       .pData = ptx.c_str()};
  check(ONEGPU_FIND(vkCreateCuModuleNVX)(api.owner, &source, nullptr, module_.out()), action);
  const VkCuFunctionCreateInfoNVX entry{.sType = VK_STRUCTURE_TYPE_CU_FUNCTION_CREATE_INFO_NVX,
                                        .module = module_.get(),
                                        .pName = "run"};
  check(ONEGPU_FIND(vkCreateCuFunctionNVX)(api.owner, &entry, nullptr, function_.out()), action);
}

void PtxKernel::launch(VkCommandBuffer commands, std::uint32_t workgroups,
                       std::uint32_t compute_units,
                       std::span<const std::uint32_t> arguments) const {
  const std::array<const void*, 2> parameters{arguments.data(), &workgroups};
  const VkCuLaunchInfoNVX info{.sType = VK_STRUCTURE_TYPE_CU_LAUNCH_INFO_NVX,
                               .function = function_.get(),
                               .gridDimX = std::min(workgroups, compute_units),
                               .gridDimY = 1,
                               .gridDimZ = 1,
                               .blockDimX = threads_,
                               .blockDimY = 1,
                               .blockDimZ = 1,
                               .paramCount = parameters.size(),
                               .pParams = parameters.data()};
  launch_(commands, &info);
}

}  // namespace onegpu::vk
