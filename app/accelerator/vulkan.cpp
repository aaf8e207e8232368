#include "accelerator/vulkan.hpp"

namespace onegpu::app {
namespace {

struct VulkanMemory final : Memory {
  explicit VulkanMemory(Buffer allocated) : buffer(std::move(allocated)) {}

  [[nodiscard]] std::uint64_t size() const override { return buffer.size(); }
  void write(std::span<const std::byte> data, std::uint64_t byte_offset) const override {
    buffer.write(data, byte_offset);
  }
  void read(std::span<std::byte> data, std::uint64_t byte_offset) const override {
    buffer.read(data, byte_offset);
  }

  Buffer buffer;
};

const Buffer& buffer_of(const Memory& memory) {
  return dynamic_cast<const VulkanMemory&>(memory).buffer;
}

struct VulkanCommands final : Commands {
  explicit VulkanCommands(CommandList recording) : list(std::move(recording)) {}

  void fill(const Memory& memory, std::uint32_t word) override {
    list.fill(buffer_of(memory), word);
  }
  void copy(const Memory& from, const Memory& to) override {
    list.copy(buffer_of(from), buffer_of(to));
  }
  std::uint32_t timestamp() override { return list.timestamp(); }
  void submit() override { list.submit(); }
  bool wait_for(std::chrono::nanoseconds timeout) override { return list.wait_for(timeout); }
  [[nodiscard]] double elapsed_us(std::uint32_t from, std::uint32_t to) const override {
    return list.elapsed_us(from, to);
  }

  CommandList list;
};

}  // namespace

std::shared_ptr<Commands> VulkanAccelerator::commands() const {
  return as_commands(device_.commands());
}

std::shared_ptr<const Memory> VulkanAccelerator::allocate(std::uint64_t bytes) const {
  return std::make_shared<VulkanMemory>(device_.allocate(bytes));
}

std::shared_ptr<Commands> as_commands(CommandList list) {
  return std::make_shared<VulkanCommands>(std::move(list));
}

CommandList& vulkan(Commands& commands) { return dynamic_cast<VulkanCommands&>(commands).list; }

BufferSlice vulkan(const MemorySlice& slice) {
  return {buffer_of(*slice.memory), slice.byte_offset};
}

}  // namespace onegpu::app
