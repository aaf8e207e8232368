#include "native/cuda/driver.hpp"

#include <array>
#include <map>
#include <vector>

#include "native/cuda/commands.hpp"
#include "native/cuda/module.hpp"

namespace onegpu::app::cuda {
namespace {

constexpr std::uint32_t nvidia = 0x10de;
constexpr unsigned non_blocking = 1;
constexpr std::size_t most_remembered = 64;

enum DeviceAttribute {
  most_threads = 1,
  warp_size = 10,
  multiprocessors = 16,
  is_integrated = 18,
  major_capability = 75,
  minor_capability = 76,
  most_shared_bytes = 97,
};

std::uint32_t ask(const Functions& cuda, int device, DeviceAttribute attribute) {
  int value = 0;
  cuda.device_attribute(&value, attribute, device);
  return static_cast<std::uint32_t>(value);
}

/// As in 13000 for 13.0.
int driver_version(const Functions& cuda) {
  int version = 0;
  cuda.driver_version(&version);
  return version;
}

DeviceInfo describe(const Functions& cuda, int device) {
  std::array<char, 256> name{};
  cuda.device_name(name.data(), name.size() - 1, device);
  std::array<std::uint8_t, 16> uuid{};
  cuda.device_uuid(uuid.data(), device);
  std::size_t bytes = 0;
  cuda.device_memory(&bytes, device);
  const int version = driver_version(cuda);
  return {
      .name = name.data(),
      .type = ask(cuda, device, is_integrated) != 0 ? DeviceType::integrated : DeviceType::discrete,
      .driver = fmt::format("CUDA {}.{}", version / 1000, version % 1000 / 10),
      .vendor_id = nvidia,
      .memory_bytes = bytes,
      .timestamp_bits = 64,
      .capabilities = {.max_workgroup_invocations = ask(cuda, device, most_threads),
                       .max_shared_bytes = ask(cuda, device, most_shared_bytes),
                       .max_buffer_bytes = bytes,
                       .subgroup_size = ask(cuda, device, warp_size),
                       .compute_units = ask(cuda, device, multiprocessors)},
      .uuid = fmt::format("{:02x}", fmt::join(uuid, ""))};
}

int choose_device(const Functions& cuda, const DeviceInfo* same_as) {
  if (const int status = cuda.init.unchecked(0); status != 0) {
    throw Unsupported("CUDA's driver has no GPU to use: " + cuda.describe(status));
  }
  int count = 0;
  cuda.device_count(&count);
  std::vector<std::string> names;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    int device = 0;
    cuda.device(&device, ordinal);
    const DeviceInfo info = describe(cuda, device);
    if (same_as == nullptr || info.uuid == same_as->uuid) return device;
    names.push_back(info.name);
  }
  if (names.empty()) throw Unsupported("CUDA's driver has no GPU to use");
  throw Unsupported(not_among(Api::cuda, *same_as, names));
}

class CudaDriver final : public Driver {
 public:
  explicit CudaDriver(const DeviceInfo* same_as)
      : device_(choose_device(*cuda_, same_as)),
        info_(describe(*cuda_, device_)),
        nvrtc_(driver_version(*cuda_) / 1000,
               static_cast<int>(10 * ask(*cuda_, device_, major_capability) +
                                ask(*cuda_, device_, minor_capability))) {
    info_.driver += ", NVRTC " + nvrtc_.version();
    Handle context = nullptr;
    cuda_->retain_context(&context, device_);
    cuda_->set_context(context);
    cuda_->create_stream(&cuda_->stream, non_blocking);
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::shared_ptr<Commands> commands() const override { return make_commands(cuda_); }

  [[nodiscard]] std::shared_ptr<const Memory> allocate(std::uint64_t bytes) const override {
    Address address = 0;
    cuda_->allocate(&address, bytes);
    const auto release = [cuda = cuda_, address](void* /*nothing*/) {
      if (!cuda->is_busy) cuda->free.unchecked(address);
    };
    return std::make_shared<DeviceMemory>(cuda_, address, bytes,
                                          std::shared_ptr<void>(nullptr, release));
  }

  /// It is loaded anew each time, so that no case meets the variables of another.
  [[nodiscard]] std::shared_ptr<const Module> compile(const NativeSource& source) const override {
    if (images_.size() > most_remembered) images_.clear();
    if (!images_.contains(source)) images_.emplace(source, nvrtc_.compile(source));
    return load_module(cuda_, images_.at(source), info_.capabilities.max_shared_bytes);
  }

  [[nodiscard]] std::uint64_t address_of(const Range& range) const override {
    return cuda::address_of(range);
  }

 private:
  std::shared_ptr<Context> cuda_ = std::make_shared<Context>();
  int device_;
  DeviceInfo info_;
  Nvrtc nvrtc_;
  mutable std::map<NativeSource, Image> images_;
};

}  // namespace

std::unique_ptr<Driver> open(const DeviceInfo* same_as) {
  return std::make_unique<CudaDriver>(same_as);
}

}  // namespace onegpu::app::cuda
