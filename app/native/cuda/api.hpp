// The part of CUDA's driver API that we call. It needs a driver for CUDA 11.4 or later.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "accelerator/accelerator.hpp"
#include "native/driver.hpp"
#include "native/function.hpp"

namespace onegpu::app::cuda {

using Handle = void*;
using Address = unsigned long long;

struct Functions {
  /// Throws Unsupported without a driver.
  Functions();
  Functions(const Functions&) = delete;
  Functions& operator=(const Functions&) = delete;

  /// As in "out of memory (CUDA_ERROR_OUT_OF_MEMORY)".
  [[nodiscard]] std::string describe(int status) const;

  DriverLibrary from;
  Function<int, const char**> error_name{from, "cuGetErrorName"};
  Function<int, const char**> error_string{from, "cuGetErrorString"};
  Function<unsigned> init{from, "cuInit"};
  Function<int*> driver_version{from, "cuDriverGetVersion"};

  Function<int*> device_count{from, "cuDeviceGetCount"};
  Function<int*, int> device{from, "cuDeviceGet"};
  Function<char*, int, int> device_name{from, "cuDeviceGetName"};
  Function<void*, int> device_uuid{from, "cuDeviceGetUuid_v2"};
  Function<std::size_t*, int> device_memory{from, "cuDeviceTotalMem_v2"};
  Function<int*, int, int> device_attribute{from, "cuDeviceGetAttribute"};
  Function<Handle*, int> retain_context{from, "cuDevicePrimaryCtxRetain"};
  Function<Handle> set_context{from, "cuCtxSetCurrent"};

  Function<Handle*, unsigned> create_stream{from, "cuStreamCreate"};
  Function<Handle> query_stream{from, "cuStreamQuery"};
  Function<Handle> synchronize{from, "cuStreamSynchronize"};

  Function<Address*, std::size_t> allocate{from, "cuMemAlloc_v2"};
  Function<Address> free{from, "cuMemFree_v2"};
  Function<Address, const void*, std::size_t, Handle> upload{from, "cuMemcpyHtoDAsync_v2"};
  Function<void*, Address, std::size_t, Handle> download{from, "cuMemcpyDtoHAsync_v2"};
  Function<Address, Address, std::size_t, Handle> copy{from, "cuMemcpyDtoDAsync_v2"};
  Function<Address, unsigned, std::size_t, Handle> fill{from, "cuMemsetD32Async"};

  Function<Handle*, const void*> load_module{from, "cuModuleLoadData"};
  Function<Handle> unload_module{from, "cuModuleUnload"};
  Function<Handle*, Handle, const char*> module_function{from, "cuModuleGetFunction"};
  Function<Address*, std::size_t*, Handle, const char*> module_global{from, "cuModuleGetGlobal_v2"};
  Function<int*, int, Handle> function_attribute{from, "cuFuncGetAttribute"};
  Function<Handle, int, int> set_function_attribute{from, "cuFuncSetAttribute"};
  /// The grid, the block, dynamic shared bytes, the stream, and the arguments.
  Function<Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Handle,
           void**, void**>
      launch{from, "cuLaunchKernel"};

  Function<Handle*, unsigned> create_event{from, "cuEventCreate"};
  Function<Handle> destroy_event{from, "cuEventDestroy_v2"};
  Function<Handle, Handle, unsigned> record_event{from, "cuEventRecordWithFlags"};
  Function<float*, Handle, Handle> elapsed_ms{from, "cuEventElapsedTime"};

  Function<Handle, int> begin_capture{from, "cuStreamBeginCapture_v2"};
  Function<Handle, Handle*> end_capture{from, "cuStreamEndCapture"};
  Function<Handle*, Handle, unsigned long long> instantiate{from, "cuGraphInstantiateWithFlags"};
  Function<Handle, Handle> launch_graph{from, "cuGraphLaunch"};
  Function<Handle> destroy_graph{from, "cuGraphDestroy"};
  Function<Handle> destroy_instance{from, "cuGraphExecDestroy"};
};

/// An open device, for the thread that opened it. Its stream ends with the process.
struct Context : Functions {
  Handle stream = nullptr;
  /// Releasing anything waits for the device, so nothing is released while work may hang there.
  bool is_busy = false;
};

/// One of the driver's objects, which `release` is called for.
std::shared_ptr<void> owned(const std::shared_ptr<Context>& context, Handle handle,
                            Function<Handle> Functions::*release);

/// An allocation or a module's variable, which `owner` keeps alive.
class DeviceMemory final : public Memory {
 public:
  DeviceMemory(std::shared_ptr<Context> context, Address address, std::uint64_t bytes,
               std::shared_ptr<void> owner);

  [[nodiscard]] std::uint64_t size() const override { return bytes_; }
  void write(std::span<const std::byte> data, std::uint64_t byte_offset) const override;
  void read(std::span<std::byte> data, std::uint64_t byte_offset) const override;
  [[nodiscard]] Address address() const { return address_; }

 private:
  std::shared_ptr<Context> context_;
  Address address_;
  std::uint64_t bytes_;
  std::shared_ptr<void> owner_;
};

Address address_of(const Range& range);

}  // namespace onegpu::app::cuda
