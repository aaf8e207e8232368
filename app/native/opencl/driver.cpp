#include "native/opencl/driver.hpp"

#include <array>

#include "native/opencl/commands.hpp"
#include "native/opencl/devices.hpp"
#include "native/opencl/module.hpp"

namespace onegpu::app::opencl {
namespace {

constexpr std::intptr_t context_platform = 0x1084;
constexpr Flags with_profiling = 2;

class OpenClDriver final : public Driver {
 public:
  explicit OpenClDriver(const DeviceInfo* same_as) {
    const FoundDevice found = choose_device(*cl_, same_as);
    const std::array<std::intptr_t, 3> properties{
        context_platform, reinterpret_cast<std::intptr_t>(found.platform), 0};
    info_ = found.info;
    cl_->device = found.device;
    cl_->context = cl_->create_context(properties.data(), 1, &cl_->device, nullptr, nullptr);
    cl_->queue = cl_->create_queue(cl_->context.get(), cl_->device, with_profiling);
  }

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::shared_ptr<Commands> commands() const override { return make_commands(cl_); }

  [[nodiscard]] std::shared_ptr<const Memory> allocate(std::uint64_t bytes) const override {
    return std::make_shared<DeviceMemory>(cl_, bytes);
  }

  [[nodiscard]] std::shared_ptr<const Module> compile(const NativeSource& source) const override {
    return build_module(cl_, source);
  }

  [[nodiscard]] std::uint64_t address_of(const Range& /*range*/) const override {
    throw Unsupported("OpenCL takes no address inside a struct");
  }

 private:
  std::shared_ptr<Context> cl_ = std::make_shared<Context>();
  DeviceInfo info_;
};

}  // namespace

std::unique_ptr<Driver> open(const DeviceInfo* same_as) {
  return std::make_unique<OpenClDriver>(same_as);
}

}  // namespace onegpu::app::opencl
