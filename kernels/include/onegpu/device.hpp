// Devices, buffers and command lists. A device and what it made are for one thread at a time.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "onegpu/capabilities.hpp"
#include "onegpu/compile.hpp"
#include "onegpu/error.hpp"
#include "onegpu/plan.hpp"

namespace onegpu {

namespace vk {
struct Access;
class Allocation;
class Context;
class Memory;
class Recording;
}  // namespace vk

/// Every device of every driver, the unusable ones too. Throws NoDevice without a driver.
std::vector<DeviceInfo> list_devices();

struct DeviceOptions {
  std::optional<std::uint32_t> index;  ///< As in list_devices(); absent takes the best there is.
  /// If set, the Khronos validation layer runs with its synchronization checks and reports each
  /// warning and error here. Opening throws Unsupported if the layer does not load.
  std::function<void(const std::string&)> on_validation_message;
  /// Lowers the capabilities, to run as a smaller device would.
  std::function<void(Capabilities&)> restrict_capabilities;
  /// If given, compiled kernels are kept there for later programs. Several may share it.
  std::string pipeline_folder;
};

/// Device memory. Copies of a Buffer refer to the same memory, which lives as long as any of them
/// or any command list that uses it.
class Buffer {
 public:
  Buffer() = default;
  [[nodiscard]] std::uint64_t size() const;  ///< In bytes.

  /// These two wait for all work submitted before them, and for the transfer.
  void write(std::span<const std::byte> data, std::uint64_t byte_offset = 0) const;
  void read(std::span<std::byte> data, std::uint64_t byte_offset = 0) const;

  template <typename T>
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(size() / sizeof(T));
    read(std::as_writable_bytes(std::span(values)));
    return values;
  }

 private:
  friend class Device;
  friend class CommandList;
  friend class Shader;
  friend struct vk::Access;
  std::shared_ptr<vk::Memory> memory_;
};

/// Where an operand's element 0 lies; the problem's own offsets count from there.
struct BufferSlice {
  BufferSlice() = default;
  BufferSlice(Buffer whole, std::uint64_t start = 0)  // NOLINT(*-explicit-*): a buffer is a slice
      : buffer(std::move(whole)), byte_offset(start) {}
  Buffer buffer;
  std::uint64_t byte_offset = 0;  ///< A multiple of 16.
};

/// Working memory of the caller's, in f32 elements. It may lie in an operand's buffer.
struct Scratch {
  Buffer buffer;
  std::uint64_t offset = 0;
  std::optional<std::uint64_t> size;  ///< Absent: up to the buffer's end.

  /// Its size. Throws InvalidArgument if it does not fit in the buffer.
  [[nodiscard]] std::uint64_t elements() const;
};

struct GemmBuffers {
  BufferSlice a, b, c, bias, scale_a, scale_b, prepared, ids;
};

struct ConvBuffers {
  BufferSlice x, w, y, bias, residual, prepared;
};

struct FilterBuffers {
  BufferSlice image, result;
};

struct AttentionBuffers {
  BufferSlice q, k, v, o;
  BufferSlice mask, sinks;  ///< Needed only if the problem has them.
};

/// Commands that run in the order of recording, each seeing the results of those before it.
/// A call that throws has recorded nothing. Without a Scratch, the device keeps its own.
class CommandList {
 public:
  CommandList(CommandList&&) noexcept;
  CommandList& operator=(CommandList&&) noexcept;
  ~CommandList();  ///< Waits for work that is still running.

  void gemm(const GemmProblem& problem, const GemmBuffers& buffers,
            const KernelOptions& options = {}, const std::optional<Scratch>& scratch = {});
  void conv(const ConvProblem& problem, const ConvBuffers& buffers,
            const KernelOptions& options = {}, const std::optional<Scratch>& scratch = {});
  void filter(const FilterProblem& problem, const FilterBuffers& buffers,
              const KernelOptions& options = {}, const std::optional<Scratch>& scratch = {});
  void attention(const AttentionProblem& problem, const AttentionBuffers& buffers,
                 const KernelOptions& options = {}, const std::optional<Scratch>& scratch = {});
  /// `operands` are in the order of plan.operands; those that it does not use may be empty.
  void record(const Plan& plan, std::span<const BufferSlice> operands,
              const std::optional<Scratch>& scratch = {});
  /// Records plan.preparation, which reads B or the weights and writes the operand `prepared`.
  /// The other operands may be empty.
  void prepare(const Plan& plan, std::span<const BufferSlice> operands);

  /// Sets every 32-bit word of the buffer.
  void fill(const Buffer& buffer, std::uint32_t word);
  /// Copies all of `from` to the start of `to`.
  void copy(const Buffer& from, const Buffer& to);
  /// Marks the moment when everything before it has finished, and returns the mark's number.
  std::uint32_t timestamp();

  /// Starts the commands and returns at once. A list can be submitted again after wait(), but
  /// takes no more commands.
  void submit();
  /// Returns only if the last command really ran; throws DeviceLost otherwise.
  void wait();
  /// As wait(), but false if the work is still running after `timeout`.
  [[nodiscard]] bool wait_for(std::chrono::nanoseconds timeout);
  /// Device time between two marks of the last finished run.
  [[nodiscard]] double elapsed_us(std::uint32_t from, std::uint32_t to) const;

 private:
  friend class Device;
  friend class Shader;
  friend struct vk::Access;
  explicit CommandList(std::shared_ptr<vk::Context> context);
  void call(const Problem& problem, std::vector<BufferSlice> operands, const BufferSlice& prepared,
            KernelOptions options, const std::optional<Scratch>& scratch);
  [[nodiscard]] std::shared_ptr<vk::Allocation> allocation(const Buffer& buffer,
                                                           const std::string& name) const;

  std::unique_ptr<vk::Recording> recording_;
};

/// A figure that the driver's compiler reports of a kernel, such as its registers.
struct KernelStatistic {
  std::string name;
  double value = 0;
};

/// An open device. It builds each pipeline on first use and keeps it.
class Device {
 public:
  /// Throws NoDevice.
  explicit Device(const DeviceOptions& options = {});

  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] const Capabilities& capabilities() const { return info().capabilities; }

  /// Uninitialised memory. Throws OutOfMemory, or Unsupported beyond the device's buffer size.
  [[nodiscard]] Buffer allocate(std::uint64_t bytes) const;

  template <std::ranges::contiguous_range Range>
  [[nodiscard]] Buffer upload(const Range& values) const {
    const auto bytes = std::as_bytes(std::span(values));
    Buffer buffer = allocate(bytes.size());
    buffer.write(bytes);
    return buffer;
  }

  [[nodiscard]] CommandList commands() const;
  /// A command list's gemm(), conv() and filter() use it too.
  [[nodiscard]] Compiler compiler() const;

  /// Empty where the driver reports none.
  [[nodiscard]] std::vector<KernelStatistic> statistics(const Kernel& kernel) const;

 private:
  friend class Shader;
  friend struct vk::Access;
  std::shared_ptr<vk::Context> context_;
};

}  // namespace onegpu
