#include "native/opencl/devices.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "model/text.hpp"

namespace onegpu::app::opencl {
namespace {

constexpr Flags cpu_type = 2, gpu_type = 4, any_type = 0xffffffff;
constexpr unsigned platform_name = 0x0902;

enum DeviceProperty : unsigned {
  type = 0x1000,
  vendor_id = 0x1001,
  compute_units = 0x1002,
  most_threads = 0x1004,
  largest_buffer = 0x1010,
  memory_bytes = 0x101f,
  local_bytes = 0x1023,
  device_name = 0x102b,
  driver_version = 0x102d,
  extensions = 0x1030,
  shares_host_memory = 0x1035,
  uuid = 0x106a,
  amd_topology = 0x4037,
  pci_bus_info = 0x410f,
};

/// Empty where the driver does not say. AMD's leaves out the domain.
std::string pci_address(const Functions& cl, Handle device) {
  if (has_extension(cl, device, "cl_khr_pci_bus_info")) {
    const auto place = ask<std::array<std::uint32_t, 4>>(cl.device_info, device, pci_bus_info);
    return fmt::format("{:04x}:{:02x}:{:02x}.{:x}", place[0], place[1], place[2], place[3]);
  }
  if (!has_extension(cl, device, "cl_amd_device_attribute_query")) return {};
  const auto place = ask<std::array<std::uint8_t, 24>>(cl.device_info, device, amd_topology);
  return fmt::format(":{:02x}:{:02x}.{:x}", place[21], place[22], place[23]);
}

DeviceType type_of(const Functions& cl, Handle device) {
  const auto kinds = ask<Flags>(cl.device_info, device, type);
  if ((kinds & cpu_type) != 0) return DeviceType::cpu;
  if ((kinds & gpu_type) == 0) return DeviceType::other;
  return ask<unsigned>(cl.device_info, device, shares_host_memory) != 0 ? DeviceType::integrated
                                                                        : DeviceType::discrete;
}

DeviceInfo info_of(const Functions& cl, Handle platform, Handle device) {
  const auto& query = cl.device_info;
  DeviceInfo info{
      .name = std::string(trim(ask_text(query, device, device_name))),
      .type = type_of(cl, device),
      .driver = fmt::format("OpenCL, {} {}", ask_text(cl.platform_info, platform, platform_name),
                            ask_text(query, device, driver_version)),
      .vendor_id = ask<std::uint32_t>(query, device, vendor_id),
      .memory_bytes = ask<std::uint64_t>(query, device, memory_bytes),
      .timestamp_bits = 64,
      .capabilities = {.max_workgroup_invocations =
                           static_cast<std::uint32_t>(ask<Size>(query, device, most_threads)),
                       .max_shared_bytes = static_cast<std::uint32_t>(
                           ask<std::uint64_t>(query, device, local_bytes)),
                       .max_buffer_bytes = ask<std::uint64_t>(query, device, largest_buffer),
                       .compute_units = ask<std::uint32_t>(query, device, compute_units)},
      .pci_address = pci_address(cl, device)};
  if (has_extension(cl, device, "cl_khr_device_uuid")) {
    info.uuid = fmt::format("{:02x}",
                            fmt::join(ask<std::array<std::uint8_t, 16>>(query, device, uuid), ""));
  }
  return info;
}

/// A loader or a platform that has none answers with an error.
std::vector<Handle> list(const auto& function, auto... arguments) {
  unsigned count = 0;
  if (function.unchecked(arguments..., 0, nullptr, &count) != 0 || count == 0) return {};
  std::vector<Handle> handles(count);
  function(arguments..., count, handles.data(), nullptr);
  return handles;
}

/// A software driver of Vulkan's and one of OpenCL's both run on this machine's processor.
bool is_same(const DeviceInfo& ours, const DeviceInfo& vulkan) {
  if (ours.type == DeviceType::cpu) return vulkan.type == DeviceType::cpu;
  return (!ours.uuid.empty() && ours.uuid == vulkan.uuid) ||
         (!ours.pci_address.empty() && vulkan.pci_address.ends_with(ours.pci_address));
}

}  // namespace

bool has_extension(const Functions& cl, Handle device, std::string_view extension) {
  return std::ranges::count(split(ask_text(cl.device_info, device, extensions), ' '), extension) >
         0;
}

FoundDevice choose_device(const Functions& cl, const DeviceInfo* same_as) {
  std::vector<FoundDevice> all;
  for (const Handle platform : list(cl.platforms)) {
    for (const Handle device : list(cl.devices, platform, any_type)) {
      all.push_back({platform, device, info_of(cl, platform, device)});
    }
  }
  if (all.empty()) {
    throw Unsupported(
        "OpenCL has no device. Install your GPU's OpenCL driver, or pocl-opencl-icd for the CPU");
  }
  if (same_as == nullptr) {
    // The types are in the order of preference.
    return std::ranges::min(all, {}, [](const FoundDevice& found) { return found.info.type; });
  }
  std::vector<std::string> names;
  for (const FoundDevice& found : all) {
    if (is_same(found.info, *same_as)) return found;
    names.push_back(found.info.name);
  }
  throw Unsupported(not_among(Api::opencl, *same_as, names));
}

}  // namespace onegpu::app::opencl
