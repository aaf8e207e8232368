// The part of OpenCL 1.2 that we call.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "native/driver.hpp"
#include "native/function.hpp"

namespace onegpu::app::opencl {

using Handle = void*;
using Owned = std::shared_ptr<void>;
using Size = std::size_t;
using Flags = std::uint64_t;

/// Of the objects, a property: its name, room for the answer, and the answer's size.
template <typename... Objects>
using Query = Function<Objects..., unsigned, Size, void*, Size*>;
/// On a queue. It ends with the events to wait for, and its own.
template <typename... Parameters>
using Enqueue = Function<Handle, Parameters..., unsigned, const Handle*, Handle*>;

/// A function that returns a new object, and its status through a last parameter.
template <typename... Parameters>
class Creator {
 public:
  Creator(const DriverLibrary& from, const char* name, const char* release)
      : from_(from),
        name_(name),
        create_(from.find<Handle(Parameters..., int*)>(name)),
        release_(from.find<int(Handle)>(release)) {}

  Owned operator()(Parameters... arguments) const {
    int status = 0;
    const Handle made = create_(arguments..., &status);
    if (status != 0) from_.raise(name_, status);
    return {made, release_};
  }

 private:
  const DriverLibrary& from_;
  const char* name_;
  Handle (*create_)(Parameters..., int*);
  int (*release_)(Handle);
};

struct Functions {
  /// Throws Unsupported without a loader.
  Functions();
  Functions(const Functions&) = delete;
  Functions& operator=(const Functions&) = delete;

  DriverLibrary from;
  Function<unsigned, Handle*, unsigned*> platforms{from, "clGetPlatformIDs"};
  Query<Handle> platform_info{from, "clGetPlatformInfo"};
  Function<Handle, Flags, unsigned, Handle*, unsigned*> devices{from, "clGetDeviceIDs"};
  Query<Handle> device_info{from, "clGetDeviceInfo"};
  Creator<const std::intptr_t*, unsigned, const Handle*, void*, void*> create_context{
      from, "clCreateContext", "clReleaseContext"};
  Creator<Handle, Handle, Flags> create_queue{from, "clCreateCommandQueue",
                                              "clReleaseCommandQueue"};

  Creator<Handle, Flags, Size, void*> create_buffer{from, "clCreateBuffer", "clReleaseMemObject"};
  Creator<Handle, Flags, unsigned, const void*> create_sub_buffer{from, "clCreateSubBuffer",
                                                                  "clReleaseMemObject"};
  Enqueue<Handle, unsigned, Size, Size, void*> read{from, "clEnqueueReadBuffer"};
  Enqueue<Handle, unsigned, Size, Size, const void*> write{from, "clEnqueueWriteBuffer"};
  Enqueue<Handle, const void*, Size, Size, Size> fill{from, "clEnqueueFillBuffer"};
  Enqueue<Handle, Handle, Size, Size, Size> copy{from, "clEnqueueCopyBuffer"};

  Creator<Handle, unsigned, const char**, const Size*> create_program{
      from, "clCreateProgramWithSource", "clReleaseProgram"};
  Function<Handle, unsigned, const Handle*, const char*, void*, void*> build{from,
                                                                             "clBuildProgram"};
  Query<Handle> program_info{from, "clGetProgramInfo"};
  Query<Handle, Handle> build_info{from, "clGetProgramBuildInfo"};
  Creator<Handle, const char*> create_kernel{from, "clCreateKernel", "clReleaseKernel"};
  Query<Handle> kernel_info{from, "clGetKernelInfo"};
  Query<Handle, unsigned> parameter_info{from, "clGetKernelArgInfo"};
  Query<Handle, Handle> workgroup_info{from, "clGetKernelWorkGroupInfo"};
  Function<Handle, unsigned, Size, const void*> set_argument{from, "clSetKernelArg"};
  /// The kernel, its dimensions, and the offset, the global size and the local size.
  Enqueue<Handle, unsigned, const Size*, const Size*, const Size*> launch{from,
                                                                          "clEnqueueNDRangeKernel"};

  Function<Handle> flush{from, "clFlush"};
  Function<Handle> finish{from, "clFinish"};
  Query<Handle> event_info{from, "clGetEventInfo"};
  Query<Handle> event_time{from, "clGetEventProfilingInfo"};
  Function<Handle> release_event{from, "clReleaseEvent"};
};

/// The last of the arguments is the property.
template <typename Value>
Value ask(const auto& query, auto... arguments) {
  Value value{};
  query(arguments..., sizeof value, &value, nullptr);
  return value;
}

std::string ask_text(const auto& query, auto... arguments) {
  Size bytes = 0;
  query(arguments..., 0, nullptr, &bytes);
  std::string text(bytes, '\0');
  if (bytes > 0) query(arguments..., bytes, text.data(), nullptr);
  return text.substr(0, text.find('\0'));
}

/// As in "CL_OUT_OF_RESOURCES".
std::string describe(int status);

struct Context : Functions {
  Handle device = nullptr;
  Owned context, queue;
};

class DeviceMemory final : public Memory {
 public:
  DeviceMemory(std::shared_ptr<const Context> context, std::uint64_t bytes);

  [[nodiscard]] std::uint64_t size() const override { return bytes_; }
  void write(std::span<const std::byte> data, std::uint64_t byte_offset) const override;
  void read(std::span<std::byte> data, std::uint64_t byte_offset) const override;

  [[nodiscard]] Handle buffer() const { return buffer_.get(); }
  /// A kernel's argument has no offset, so it is a sub-buffer.
  [[nodiscard]] Handle part(std::uint64_t offset, std::uint64_t bytes) const;

 private:
  std::shared_ptr<const Context> cl_;
  std::uint64_t bytes_;
  Owned buffer_;
  mutable std::map<std::pair<Size, Size>, Owned> parts_;
};

inline const DeviceMemory& memory_of(const Range& range) {
  return dynamic_cast<const DeviceMemory&>(*range.memory);
}

}  // namespace onegpu::app::opencl
