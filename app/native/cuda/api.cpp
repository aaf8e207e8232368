#include "native/cuda/api.hpp"

#include <utility>

namespace onegpu::app::cuda {
namespace {

constexpr int out_of_memory = 2;

SharedLibrary load_driver() {
  if (const auto library = SharedLibrary::load(cuda_driver_file)) return *library;
  throw Unsupported(
      fmt::format("a CUDA kernel needs an NVIDIA GPU, and {} was not found. Install NVIDIA's "
                  "driver, or start the container with --gpus all",
                  cuda_driver_file));
}

}  // namespace

Functions::Functions()
    : from{load_driver(), [this](const char* function, int status) {
             const std::string message = fmt::format("{} failed: {}", function, describe(status));
             if (status == out_of_memory) throw OutOfMemory(message);
             throw Error(message);
           }} {}

std::string Functions::describe(int status) const {
  const char* name = nullptr;
  const char* text = nullptr;
  if (error_name.unchecked(status, &name) != 0 || error_string.unchecked(status, &text) != 0) {
    return fmt::format("CUDA's error {}", status);
  }
  return fmt::format("{} ({})", text, name);
}

std::shared_ptr<void> owned(const std::shared_ptr<Context>& context, Handle handle,
                            Function<Handle> Functions::*release) {
  return {handle, [context, release](Handle done) {
            if (!context->is_busy) ((*context).*release).unchecked(done);
          }};
}

DeviceMemory::DeviceMemory(std::shared_ptr<Context> context, Address address, std::uint64_t bytes,
                           std::shared_ptr<void> owner)
    : context_(std::move(context)), address_(address), bytes_(bytes), owner_(std::move(owner)) {}

void DeviceMemory::write(std::span<const std::byte> data, std::uint64_t byte_offset) const {
  context_->upload(address_ + byte_offset, data.data(), data.size(), context_->stream);
  context_->synchronize(context_->stream);
}

void DeviceMemory::read(std::span<std::byte> data, std::uint64_t byte_offset) const {
  context_->download(data.data(), address_ + byte_offset, data.size(), context_->stream);
  context_->synchronize(context_->stream);
}

Address address_of(const Range& range) {
  return range.memory ? dynamic_cast<const DeviceMemory&>(*range.memory).address() + range.offset
                      : 0;
}

}  // namespace onegpu::app::cuda
