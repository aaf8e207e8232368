// What a device's buffers and command lists share, and keep alive between them.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "vulkan/allocation.hpp"
#include "vulkan/gpu.hpp"
#include "vulkan/kit.hpp"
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

  std::unique_ptr<Kit> take_kit() {
    if (spare_kits_.empty()) return std::make_unique<Kit>(gpu_);
    std::unique_ptr<Kit> kit = std::move(spare_kits_.back());
    spare_kits_.pop_back();
    return kit;
  }
  /// None of its commands may be running.
  void give_back(std::unique_ptr<Kit> kit) {
    if (gpu_.api().vkResetCommandPool(gpu_.device(), kit->pool.get(), 0) == VK_SUCCESS) {
      spare_kits_.push_back(std::move(kit));
    }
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
  std::vector<std::unique_ptr<Kit>> spare_kits_;
};

/// What a Buffer refers to.
class Memory {
 public:
  std::shared_ptr<Context> context;
  std::shared_ptr<Allocation> allocation;
};

}  // namespace onegpu::vk
