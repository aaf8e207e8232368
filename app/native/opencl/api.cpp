#include "native/opencl/api.hpp"

#include <array>

#include "platform/host.hpp"

namespace onegpu::app::opencl {
namespace {

constexpr int allocation_failure = -4, misaligned_sub_buffer = -13;
constexpr int invalid_work_group_size = -54, invalid_work_item_size = -55;
constexpr Flags read_write = 1;
constexpr unsigned blocking = 1, by_region = 0x1220;

SharedLibrary load_loader() {
  // NVIDIA's driver reports no registers for a program that its cache has.
  set_default_variable("CUDA_CACHE_DISABLE", "1");
  if (const auto library = SharedLibrary::load(opencl_loader_file)) return *library;
  throw Unsupported(fmt::format(
      "an OpenCL kernel needs {}, which was not found. Install ocl-icd-libopencl1 and your GPU's "
      "OpenCL driver, or pocl-opencl-icd for the CPU",
      opencl_loader_file));
}

[[noreturn]] void raise(const char* function, int status) {
  if (status == misaligned_sub_buffer) {
    throw Unsupported("OpenCL cannot start a buffer at this address; pass the offset as a number");
  }
  if (status == invalid_work_group_size || status == invalid_work_item_size) {
    throw Unsupported(
        fmt::format("the device or the kernel's reqd_work_group_size refuses these 'threads': {}",
                    describe(status)));
  }
  const std::string message = fmt::format("{} failed: {}", function, describe(status));
  if (status == allocation_failure) throw OutOfMemory(message);
  throw Error(message);
}

}  // namespace

Functions::Functions() : from{load_loader(), raise} {}

std::string describe(int status) {
  static const std::map<int, std::string> names{
      {allocation_failure, "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
      {-5, "CL_OUT_OF_RESOURCES"},
      {-6, "CL_OUT_OF_HOST_MEMORY"},
      {-11, "CL_BUILD_PROGRAM_FAILURE"},
      {-43, "CL_INVALID_BUILD_OPTIONS"},
      {-51, "CL_INVALID_ARG_SIZE"},
      {invalid_work_group_size, "CL_INVALID_WORK_GROUP_SIZE"},
      {invalid_work_item_size, "CL_INVALID_WORK_ITEM_SIZE"},
      {-61, "CL_INVALID_BUFFER_SIZE"},
      {-63, "CL_INVALID_GLOBAL_WORK_SIZE"}};
  return names.contains(status) ? names.at(status) : fmt::format("OpenCL's error {}", status);
}

DeviceMemory::DeviceMemory(std::shared_ptr<const Context> context, std::uint64_t bytes)
    : cl_(std::move(context)),
      bytes_(bytes),
      buffer_(cl_->create_buffer(cl_->context.get(), read_write, bytes, nullptr)) {}

void DeviceMemory::write(std::span<const std::byte> data, std::uint64_t byte_offset) const {
  cl_->write(cl_->queue.get(), buffer(), blocking, byte_offset, data.size(), data.data(), 0,
             nullptr, nullptr);
}

void DeviceMemory::read(std::span<std::byte> data, std::uint64_t byte_offset) const {
  cl_->read(cl_->queue.get(), buffer(), blocking, byte_offset, data.size(), data.data(), 0, nullptr,
            nullptr);
}

Handle DeviceMemory::part(std::uint64_t offset, std::uint64_t bytes) const {
  if (bytes == bytes_) return buffer();
  Owned& part = parts_[{offset, bytes}];
  const std::array<Size, 2> region{offset, bytes};
  if (!part) part = cl_->create_sub_buffer(buffer(), read_write, by_region, region.data());
  return part.get();
}

}  // namespace onegpu::app::opencl
