// A device as CUDA or OpenCL drives it. Their libraries are loaded when one is opened.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "accelerator/accelerator.hpp"
#include "native/parameter_types.hpp"
#include "onegpu/resources.hpp"
#include "shader/api.hpp"
#include "shader/launch_plan.hpp"

namespace onegpu::app {

/// Bytes of a driver's own memory. Without memory, it stands for a null pointer.
struct Range {
  std::shared_ptr<const Memory> memory;
  std::uint64_t offset = 0, bytes = 0;
};

struct CompiledKernel {
  std::string name;
  std::vector<ParameterType> parameters;
  Resources resources;
  std::uint64_t most_threads = 0;  ///< Of a workgroup.
  std::uint64_t static_shared_bytes = 0;
};

/// A source, compiled and on the device.
class Module {
 public:
  virtual ~Module() = default;

  /// In the order of the source's `kernels`.
  [[nodiscard]] virtual const std::vector<CompiledKernel>& kernels() const = 0;
  /// One of the source's `variables`.
  [[nodiscard]] virtual Range variable(const std::string& /*name*/) const { return {}; }
  /// The other variables, where its kernels could write them.
  [[nodiscard]] virtual std::vector<Range> globals() const { return {}; }
};

class Driver : public Accelerator {
 public:
  /// Throws CompileError, with the compiler's file and line, or Unsupported.
  [[nodiscard]] virtual std::shared_ptr<const Module> compile(const NativeSource& source) const = 0;
  /// For a pointer inside a struct. Throws Unsupported.
  [[nodiscard]] virtual std::uint64_t address_of(const Range& range) const = 0;
};

/// The one for this Vulkan device, or without one the API's own first choice. Throws Unsupported,
/// with what to install.
std::unique_ptr<Driver> open_driver(Api api, const DeviceInfo* same_as);

/// For a driver that has only these devices: why it takes none of them.
std::string not_among(Api api, const DeviceInfo& wanted, const std::vector<std::string>& devices);

}  // namespace onegpu::app
