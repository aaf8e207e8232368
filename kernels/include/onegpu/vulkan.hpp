// The kernels on a caller's own Vulkan device, buffers and command buffers. No other header
// includes Vulkan's. docs/embedding.md gives the barriers that the caller owes.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "onegpu/compile.hpp"
#include "onegpu/error.hpp"

namespace onegpu::vulkan {

/// The instance must be of Vulkan 1.3 or later.
struct PhysicalDevice {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice handle = VK_NULL_HANDLE;
};

/// What to enable when the device is created: all that it has and the kernels can use. Only
/// bufferDeviceAddress and maintenance4 are needed; each of the others allows faster kernels.
class Requirements {
 public:
  /// Throws Unsupported if the device cannot run the kernels.
  explicit Requirements(const PhysicalDevice& device);

  [[nodiscard]] std::span<const char* const> extensions() const;
  /// For VkDeviceCreateInfo::pNext. The chain has the structures of Vulkan 1.1, 1.2 and 1.3, in
  /// which a caller sets its own features too.
  [[nodiscard]] VkPhysicalDeviceFeatures2& features() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// A spot in a caller's buffer, from Kernels::wrap(). It owns nothing.
struct BufferView {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceAddress address = 0;  ///< Of the buffer's start.
  VkDeviceSize size = 0;        ///< Of the whole buffer.
  VkDeviceSize offset = 0;      ///< A multiple of 16; of a scratch, of 4.

  [[nodiscard]] BufferView at(VkDeviceSize byte_offset) const {
    return {buffer, address, size, byte_offset};
  }
};

/// A problem that is planned and compiled. Any number of threads may record it at once. It must
/// outlive the command buffers that hold it, and be destroyed before the VkDevice.
class Call {
 public:
  [[nodiscard]] const Compiled& compiled() const;
  [[nodiscard]] const Plan& plan() const { return compiled().plan(); }
  [[nodiscard]] VkDeviceSize scratch_bytes() const { return plan().scratch * sizeof(float); }
  /// One size of the range that KernelOptions::varying asked for. It builds no pipeline, and what
  /// it records needs only this call to live on. Throws InvalidArgument outside the range.
  [[nodiscard]] Call at(std::uint64_t size) const;

  /// `operands` are in the order of plan().operands; those that it does not use may be empty.
  /// It submits nothing, waits for nothing and allocates no device memory. If it throws
  /// InvalidArgument, it has recorded nothing.
  void record(VkCommandBuffer commands, std::span<const BufferView> operands,
              const BufferView& scratch = {}) const;
  /// The same for plan().preparation, which reads B or the weights and writes `prepared`.
  void prepare(VkCommandBuffer commands, std::span<const BufferView> operands) const;

 private:
  friend class Kernels;
  struct State;
  explicit Call(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

using onegpu::Problem;

/// The library on a caller's device. It is for any number of threads, and must be destroyed before
/// the VkDevice and the cache.
class Kernels {
 public:
  /// `created_with` is what vkCreateDevice was given. It is read only here, and only the features
  /// that it enables are used. Throws Unsupported, naming a needed one that it does not.
  Kernels(const PhysicalDevice& physical, VkDevice device, const VkDeviceCreateInfo& created_with,
          VkPipelineCache cache = VK_NULL_HANDLE);

  [[nodiscard]] const DeviceInfo& info() const;
  /// Give it a profile or a tuning file before compiling. To check a matrix family's known answer,
  /// it opens a VkDevice of its own for a moment, so it never uses the caller's queues.
  [[nodiscard]] Compiler compiler() const;

  /// The buffer needs the usage SHADER_DEVICE_ADDRESS, and a scratch also TRANSFER_DST.
  [[nodiscard]] BufferView wrap(VkBuffer buffer, VkDeviceSize size) const;

  /// These throw InvalidArgument or Unsupported. The second compiles on all cores.
  [[nodiscard]] Call compile(const Problem& problem, const KernelOptions& options = {}) const;
  [[nodiscard]] std::vector<Call> compile_all(std::span<const Problem> problems,
                                              const KernelOptions& options = {}) const;

 private:
  friend class Call;
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace onegpu::vulkan
