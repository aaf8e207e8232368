// Devices and buffers.
#include "onegpu/device.hpp"

#include <algorithm>
#include <string>

#include "core/rules.hpp"
#include "vulkan/context.hpp"
#include "vulkan/recording.hpp"

namespace onegpu {
namespace {

constexpr std::uint64_t staging_bytes = std::uint64_t{16} << 20;

void require_within(const Buffer& buffer, std::uint64_t offset, std::uint64_t bytes) {
  if (offset > buffer.size() || bytes > buffer.size() - offset) {
    refuse({"byte_offset", offset}, std::to_string(bytes) + " bytes from there do not fit in a " +
                                        "buffer of " + std::to_string(buffer.size()));
  }
}

void copy_now(const std::shared_ptr<vk::Context>& context,
              const std::shared_ptr<vk::Allocation>& from,
              const std::shared_ptr<vk::Allocation>& to, const VkBufferCopy& region) {
  vk::Recording recording(context);
  recording.copy(from, to, region);
  recording.submit();
  recording.wait();
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  const vk::Instance instance;
  std::vector<DeviceInfo> devices;
  for (const vk::Adapter& adapter : vk::find_adapters(instance)) devices.push_back(adapter.info);
  return devices;
}

std::uint64_t Buffer::size() const { return memory_ ? memory_->allocation->size() : 0; }

void Buffer::write(std::span<const std::byte> data, std::uint64_t byte_offset) const {
  require_within(*this, byte_offset, data.size());
  for (std::uint64_t done = 0; done < data.size(); done += staging_bytes) {
    const auto piece = data.subspan(done, std::min(staging_bytes, data.size() - done));
    const auto staging = memory_->context->staging(piece.size());
    std::ranges::copy(piece, staging->bytes().begin());
    copy_now(memory_->context, staging, memory_->allocation, {0, byte_offset + done, piece.size()});
  }
}

void Buffer::read(std::span<std::byte> data, std::uint64_t byte_offset) const {
  require_within(*this, byte_offset, data.size());
  for (std::uint64_t done = 0; done < data.size(); done += staging_bytes) {
    const auto piece = data.subspan(done, std::min(staging_bytes, data.size() - done));
    const auto staging = memory_->context->staging(piece.size());
    copy_now(memory_->context, memory_->allocation, staging, {byte_offset + done, 0, piece.size()});
    std::ranges::copy(staging->bytes().first(piece.size()), piece.begin());
  }
}

Device::Device(const DeviceOptions& options) : context_(std::make_shared<vk::Context>(options)) {}

const DeviceInfo& Device::info() const { return context_->gpu().info(); }

Buffer Device::allocate(std::uint64_t bytes) const {
  if (bytes == 0) refuse({"bytes", bytes}, "must be at least 1");
  return vk::Access::allocate(context_, bytes);
}

CommandList Device::commands() const { return CommandList(context_); }

std::vector<KernelStatistic> Device::statistics(const Kernel& kernel) const {
  return context_->pipelines().statistics(kernel);
}

}  // namespace onegpu
