// What checking and timing need of a device, whether Vulkan, CUDA or OpenCL drives it.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "arrays/tensor.hpp"
#include "onegpu/capabilities.hpp"

namespace onegpu::app {

/// Device memory. Commands that use it keep it alive.
class Memory : public std::enable_shared_from_this<Memory> {
 public:
  virtual ~Memory() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;  ///< In bytes.
  /// These two wait for the transfer.
  virtual void write(std::span<const std::byte> data, std::uint64_t byte_offset) const = 0;
  virtual void read(std::span<std::byte> data, std::uint64_t byte_offset) const = 0;
};

struct MemorySlice {
  std::shared_ptr<const Memory> memory;
  std::uint64_t byte_offset = 0;
};

/// Commands that run in the order of recording, and can be submitted again and again. Each method
/// does what CommandList's does. Kernels are recorded by code that knows the kind of device.
class Commands : public std::enable_shared_from_this<Commands> {
 public:
  virtual ~Commands() = default;

  virtual void fill(const Memory& memory, std::uint32_t word) = 0;
  virtual void copy(const Memory& from, const Memory& to) = 0;
  virtual std::uint32_t timestamp() = 0;

  virtual void submit() = 0;
  [[nodiscard]] virtual bool wait_for(std::chrono::nanoseconds timeout) = 0;
  [[nodiscard]] virtual double elapsed_us(std::uint32_t from, std::uint32_t to) const = 0;
};

class Accelerator {
 public:
  virtual ~Accelerator() = default;

  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual std::shared_ptr<Commands> commands() const = 0;
  /// Uninitialised. Throws OutOfMemory or Unsupported.
  [[nodiscard]] virtual std::shared_ptr<const Memory> allocate(std::uint64_t bytes) const = 0;
  /// The same for a tensor, which a user's kernel may want stored in another type.
  [[nodiscard]] virtual std::shared_ptr<const Memory> allocate_for(const Tensor& /*tensor*/,
                                                                   std::uint64_t bytes) const {
    return allocate(bytes);
  }
};

}  // namespace onegpu::app
