// What a device's buffers and command lists share, and keep alive between them.
#pragma once

#include <cstdint>
#include <memory>

#include "vulkan/allocation.hpp"
#include "vulkan/gpu.hpp"
#include "vulkan/pipelines.hpp"

namespace onegpu::vk {

class Context {
 public:
  explicit Context(const DeviceOptions& options) : gpu_(options), pipelines_(gpu_) {}

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  Pipelines& pipelines() { return pipelines_; }

  /// One scratch serves every command list, since they run one after another.
  std::shared_ptr<Allocation> scratch(std::uint64_t bytes) {
    return grown(scratch_, bytes, Residence::device);
  }
  std::shared_ptr<Allocation> staging(std::uint64_t bytes) {
    return grown(staging_, bytes, Residence::host);
  }

 private:
  std::shared_ptr<Allocation> grown(std::shared_ptr<Allocation>& kept, std::uint64_t bytes,
                                    Residence residence) {
    if (!kept || kept->size() < bytes) {
      kept.reset();
      kept = std::make_shared<Allocation>(gpu_, bytes, residence);
    }
    return kept;
  }

  Gpu gpu_;
  Pipelines pipelines_;
  std::shared_ptr<Allocation> scratch_, staging_;
};

/// What a Buffer refers to.
class Memory {
 public:
  std::shared_ptr<Context> context;
  std::shared_ptr<Allocation> allocation;
};

}  // namespace onegpu::vk
