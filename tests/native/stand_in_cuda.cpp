// A stand-in for libcuda.so.1, with one device whose memory is the host's. Like the real one, it
// runs work later than it is given, refuses what is illegal in a capture, and never forgets a
// fault.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "stand_in_kernels.hpp"

namespace {

using Address = unsigned long long;
using Work = std::vector<std::function<void()>>;
using Event = std::optional<std::chrono::steady_clock::time_point>;

enum Status {
  ok = 0,
  invalid_value = 1,
  invalid_context = 201,
  not_found = 500,
  not_ready = 600,
  illegal_address = 700,
  illegal_in_capture = 900
};

struct Function {
  const stand_in::Kernel* kernel;
  stand_in::Variables* variables;
  int most_dynamic_shared_bytes = 48 << 10;
};

struct Module {
  stand_in::Variables variables = stand_in::new_variables();
  std::vector<std::unique_ptr<Function>> functions;
};

struct Device {
  Status status = invalid_context;
  Work pending;
  std::optional<Work> captured;
};

Device& device() {
  static Device only;
  return only;
}

int enqueue(std::function<void()> work) {
  (device().captured ? *device().captured : device().pending).push_back(std::move(work));
  return device().status;
}

int drain() {
  if (device().captured) return illegal_in_capture;
  for (const auto& work : std::exchange(device().pending, {})) {
    if (device().status == ok) work();
  }
  return device().status;
}

template <typename T>
int answer(T* place, T value) {
  *place = value;
  return ok;
}

template <typename T>
int destroy(T* object) {
  const std::unique_ptr<T> gone(object);
  return drain();
}

std::byte* at(Address address) {
  return reinterpret_cast<std::byte*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

extern "C" {

int cuGetErrorName(int status, const char** name) {
  return status == illegal_address ? answer(name, +"CUDA_ERROR_ILLEGAL_ADDRESS") : invalid_value;
}
int cuGetErrorString(int /*status*/, const char** text) { return answer(text, +"a fault"); }
/// NVRTC asks for one, to use the driver's cache. Its first word is its size.
int cuGetExportTable(const std::size_t** table, const void* /*id*/) {
  static constexpr std::size_t empty = 0;
  return answer(table, &empty);
}

int cuInit(unsigned /*flags*/) { return ok; }
int cuDriverGetVersion(int* version) { return answer(version, 13000); }
int cuDeviceGetCount(int* count) { return answer(count, 1); }
int cuDeviceGet(int* found, int ordinal) { return ordinal == 0 ? answer(found, 0) : invalid_value; }
int cuDeviceTotalMem_v2(std::size_t* bytes, int /*device*/) {
  return answer(bytes, std::size_t{1} << 32);
}

int cuDeviceGetName(char* name, int room, int /*device*/) {
  std::strncpy(name, "Stand-in", room);
  return ok;
}

int cuDeviceGetUuid_v2(char* uuid, int /*device*/) {
  std::string_view("no Vulkan device").copy(uuid, 16);
  return ok;
}

int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  const std::map<int, int> known{{1, 1024}, {10, 32}, {16, 2},        {18, 0},
                                 {75, 9},   {76, 0},  {97, 227 << 10}};
  return known.contains(attribute) ? answer(value, known.at(attribute)) : invalid_value;
}

int cuDevicePrimaryCtxRetain(Device** context, int /*device*/) {
  return answer(context, &device());
}
int cuCtxSetCurrent(Device* context) { return answer(&context->status, ok); }
int cuStreamCreate(Device** stream, unsigned /*flags*/) {
  return answer(stream, &device()) + drain();
}
int cuStreamSynchronize(Device* /*stream*/) { return drain(); }

int cuStreamQuery(Device* stream) {
  const bool was_busy = !stream->pending.empty();
  const int status = drain();
  return was_busy ? not_ready : status;
}

int cuMemAlloc_v2(std::byte** address, std::size_t bytes) {
  return answer(address, new std::byte[bytes]) + drain();
}

int cuMemFree_v2(Address address) {
  const int status = drain();
  delete[] at(address);
  return status;
}

int cuMemcpyHtoDAsync_v2(Address to, const void* from, std::size_t bytes, Device* /*stream*/) {
  return enqueue([=] { std::memcpy(at(to), from, bytes); });
}
int cuMemcpyDtoHAsync_v2(void* to, Address from, std::size_t bytes, Device* /*stream*/) {
  return enqueue([=] { std::memcpy(to, at(from), bytes); });
}
int cuMemcpyDtoDAsync_v2(Address to, Address from, std::size_t bytes, Device* /*stream*/) {
  return enqueue([=] { std::memcpy(at(to), at(from), bytes); });
}
int cuMemsetD32Async(Address to, unsigned word, std::size_t count, Device* /*stream*/) {
  return enqueue([=] { std::fill_n(reinterpret_cast<unsigned*>(at(to)), count, word); });
}

int cuModuleLoadData(Module** module, const char* image) {
  return std::string_view(image).starts_with("\177ELF") ? answer(module, new Module)
                                                        : invalid_value;
}
int cuModuleUnload(Module* module) { return destroy(module); }

int cuModuleGetFunction(Function** function, Module* module, const char* symbol) {
  const auto kernel = std::ranges::find_if(stand_in::kernels(), [&](const stand_in::Kernel& known) {
    return std::strstr(symbol, known.name.c_str()) != nullptr;
  });
  module->functions.push_back(std::make_unique<Function>(Function{&*kernel, &module->variables}));
  return answer(function, module->functions.back().get());
}

int cuModuleGetGlobal_v2(std::byte** address, std::size_t* bytes, Module* module,
                         const char* symbol) {
  if (!module->variables.contains(symbol)) return not_found;
  std::vector<std::byte>& variable = module->variables.at(symbol);
  return answer(address, variable.data()) + answer(bytes, variable.size());
}

int cuFuncGetAttribute(int* value, int attribute, Function* /*function*/) {
  const std::map<int, int> known{{0, 512}, {1, 1024}, {3, 16}, {4, 40}};
  return known.contains(attribute) ? answer(value, known.at(attribute)) : invalid_value;
}
int cuFuncSetAttribute(Function* function, int attribute, int value) {
  return attribute == 8 && value <= 226 << 10 ? answer(&function->most_dynamic_shared_bytes, value)
                                              : invalid_value;
}

int cuLaunchKernel(Function* function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                   Device* /*stream*/, std::byte** values, void** /*extra*/) {
  if (std::cmp_greater(shared_bytes, function->most_dynamic_shared_bytes)) return invalid_value;
  stand_in::Launch launch{
      {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared_bytes, {}, function->variables};
  for (const std::size_t bytes : function->kernel->parameter_bytes) {
    launch.arguments.emplace_back(*values, *values + bytes);
    ++values;
  }
  return enqueue([launch, run = function->kernel->run] {
    if (!run(launch)) device().status = illegal_address;
  });
}

int cuEventCreate(Event** event, unsigned /*flags*/) { return answer(event, new Event); }
int cuEventDestroy_v2(Event* event) { return destroy(event); }

/// In a capture, only an event that is called external is a node of the graph.
int cuEventRecordWithFlags(Event* event, Device* stream, unsigned is_external) {
  if ((is_external == 1) != stream->captured.has_value()) return invalid_value;
  return enqueue([event] { *event = std::chrono::steady_clock::now(); });
}

int cuEventElapsedTime(float* milliseconds, Event* start, Event* end) {
  if (!*start || !*end || !device().pending.empty()) return not_ready;
  return answer(milliseconds, std::chrono::duration<float, std::milli>(**end - **start).count());
}

int cuStreamBeginCapture_v2(Device* stream, int /*mode*/) {
  return std::exchange(stream->captured, Work()) ? illegal_in_capture : ok;
}
int cuStreamEndCapture(Device* stream, Work** graph) {
  return answer(graph, new Work(std::exchange(stream->captured, std::nullopt).value()));
}
int cuGraphInstantiateWithFlags(Work** instance, Work* graph, unsigned long long /*flags*/) {
  return answer(instance, new Work(*graph));
}
int cuGraphLaunch(Work* instance, Device* /*stream*/) {
  for (const auto& work : *instance) enqueue(work);
  return device().status;
}
int cuGraphDestroy(Work* graph) { return destroy(graph); }
int cuGraphExecDestroy(Work* instance) { return destroy(instance); }

}  // extern "C"
