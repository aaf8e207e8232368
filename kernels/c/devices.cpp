// Devices, buffers and commands.
#include <algorithm>
#include <bit>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>

#include "handles.hpp"
#include "onegpu/profile_file.hpp"
#include "onegpu/tuning.hpp"
#include "status.hpp"

namespace {

using namespace onegpu;
using c::current;
using c::guarded;
using c::needed;

constexpr const char* of_own = "of a device that onegpu_open opened";

const Device& own(const onegpu_device* device) {
  return c::form<Device>(*needed(device, "device").owner, "device", "one that onegpu_open opened");
}

const vulkan::Kernels& adopted(const onegpu_device* device) {
  return c::form<vulkan::Kernels>(*needed(device, "device").owner, "device",
                                  "one that onegpu_adopt adopted");
}

const Buffer& own(const onegpu_buffer* buffer) {
  return c::form<Buffer>(needed(buffer, "buffer").memory, "buffer", of_own);
}

CommandList& own(onegpu_commands* commands) {
  return c::form<CommandList>(needed(commands, "commands").list, "commands", of_own);
}

onegpu_device handle_of(const auto& device) {
  return {std::make_shared<c::AnyDevice>(device), std::make_unique<c::Description>(device.info())};
}

vulkan::PhysicalDevice physical_device(const onegpu_vulkan& given) {
  return {reinterpret_cast<PFN_vkGetInstanceProcAddr>(given.get_instance_proc_addr),
          static_cast<VkInstance>(given.instance),
          static_cast<VkPhysicalDevice>(given.physical_device)};
}

std::filesystem::path file_at(const char* path) {
  return reinterpret_cast<const char8_t*>(&needed(path, "path"));
}

}  // namespace

void onegpu_release_device(onegpu_device* device) { delete device; }
void onegpu_release_buffer(onegpu_buffer* buffer) { delete buffer; }
void onegpu_release_commands(onegpu_commands* commands) { delete commands; }
void onegpu_release_requirements(onegpu_requirements* requirements) { delete requirements; }

onegpu_status onegpu_open(int index, onegpu_device** device) {
  return c::create(device, [&] {
    DeviceOptions options;
    if (index != ONEGPU_BEST_DEVICE) options.index = index;
    return handle_of(Device(options));
  });
}

onegpu_status onegpu_allocate(onegpu_device* device, uint64_t bytes, onegpu_buffer** buffer) {
  return c::create(buffer, [&] {
    const Buffer memory = own(device).allocate(bytes);
    return onegpu_buffer{device->owner, memory};
  });
}

onegpu_status onegpu_write(onegpu_buffer* buffer, uint64_t offset, const void* data, size_t bytes) {
  return guarded([&] {
    own(buffer).write({&needed(static_cast<const std::byte*>(data), "data"), bytes}, offset);
  });
}

onegpu_status onegpu_read(onegpu_buffer* buffer, uint64_t offset, void* data, size_t bytes) {
  return guarded([&] {
    own(buffer).read(std::span(&needed(static_cast<std::byte*>(data), "data"), bytes), offset);
  });
}

onegpu_status onegpu_new_commands(onegpu_device* device, onegpu_commands** commands) {
  return c::create(commands, [&] {
    const Device& opened = own(device);
    return onegpu_commands{device->owner, opened.commands()};
  });
}

onegpu_status onegpu_submit(onegpu_commands* commands) {
  return guarded([&] { own(commands).submit(); });
}

onegpu_status onegpu_wait(onegpu_commands* commands) {
  return guarded([&] { own(commands).wait(); });
}

onegpu_status onegpu_wait_for(onegpu_commands* commands, uint64_t nanoseconds, int32_t* finished) {
  return guarded([&] {
    // Vulkan's UINT64_MAX for "no limit" would be a negative duration.
    constexpr uint64_t century = uint64_t{1} << 62;
    int32_t& answer = needed(finished, "finished");
    answer = own(commands).wait_for(std::chrono::nanoseconds(std::min(nanoseconds, century)));
  });
}

onegpu_status onegpu_timestamp(onegpu_commands* commands, uint32_t* mark) {
  return guarded([&] {
    uint32_t& answer = needed(mark, "mark");
    answer = own(commands).timestamp();
  });
}

onegpu_status onegpu_elapsed_us(onegpu_commands* commands, uint32_t from, uint32_t to,
                                double* microseconds) {
  return guarded(
      [&] { needed(microseconds, "microseconds") = own(commands).elapsed_us(from, to); });
}

onegpu_status onegpu_find_requirements(const onegpu_vulkan* vulkan,
                                       onegpu_requirements** requirements, void** features,
                                       const char* const** extensions, uint32_t* extension_count) {
  return c::create(requirements, [&] {
    const vulkan::Requirements found(physical_device(current(vulkan, "vulkan")));
    needed(features, "features") = &found.features();
    needed(extensions, "extensions") = found.extensions().data();
    needed(extension_count, "extension_count") = static_cast<uint32_t>(found.extensions().size());
    return onegpu_requirements{found};
  });
}

onegpu_status onegpu_adopt(const onegpu_vulkan* vulkan, onegpu_device** device) {
  return c::create(device, [&] {
    const onegpu_vulkan given = current(vulkan, "vulkan");
    const vulkan::Kernels kernels(
        physical_device(given), static_cast<VkDevice>(given.device),
        needed(static_cast<const VkDeviceCreateInfo*>(given.created_with), "created_with"),
        std::bit_cast<VkPipelineCache>(given.pipeline_cache));
    return handle_of(kernels);
  });
}

onegpu_status onegpu_wrap_buffer(onegpu_device* device, uint64_t vk_buffer, uint64_t bytes,
                                 onegpu_buffer** buffer) {
  return c::create(buffer, [&] {
    const vulkan::BufferView view = adopted(device).wrap(std::bit_cast<VkBuffer>(vk_buffer), bytes);
    return onegpu_buffer{device->owner, view};
  });
}

onegpu_status onegpu_wrap_commands(onegpu_device* device, void* vk_command_buffer,
                                   onegpu_commands** commands) {
  return c::create(commands, [&] {
    adopted(device);
    return onegpu_commands{device->owner, static_cast<VkCommandBuffer>(vk_command_buffer)};
  });
}

onegpu_status onegpu_load_profile(onegpu_device* device, const char* path) {
  return guarded([&] {
    std::visit([&](const auto& any) { any.compiler().use(read_profile(file_at(path))); },
               *needed(device, "device").owner);
  });
}

onegpu_status onegpu_load_tuning(onegpu_device* device, const char* path, size_t* winners) {
  const auto load = [&](const auto& any) {
    const Tuning tuning(file_at(path), any.info());
    any.compiler().use(tuning);
    if (winners != nullptr) *winners = tuning.winners();
  };
  return guarded([&] { std::visit(load, *needed(device, "device").owner); });
}
