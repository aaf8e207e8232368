#include "platform/host.hpp"

#include <fmt/format.h>
#include <uv.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <span>

#include "platform/shared_library.hpp"

namespace onegpu::app {
namespace {

/// Whether the library has the function, and it returns 0 for success.
template <typename... Arguments>
bool call(const SharedLibrary& library, const char* name, Arguments... arguments) {
  auto* const function = library.function<int(Arguments...)>(name);
  return function != nullptr && function(arguments...) == 0;
}

}  // namespace

std::vector<std::string> environment_variables() {
  uv_env_item_t* items = nullptr;
  int count = 0;
  if (uv_os_environ(&items, &count) != 0) throw std::bad_alloc();
  std::vector<std::string> variables;
  for (const uv_env_item_t& item : std::span(items, count)) {
    variables.push_back(fmt::format("{}={}", item.name, item.value));
  }
  uv_os_free_environ(items, count);
  return variables;
}

void set_default_variable(const char* name, const char* value) {
  if (std::getenv(name) == nullptr) uv_os_setenv(name, value);
}

std::optional<std::vector<std::string>> cuda_gpus() {
  const auto cuda = SharedLibrary::load(cuda_driver_file);
  if (!cuda) return std::nullopt;
  std::vector<std::string> uuids;
  if (!call(*cuda, "cuInit", 0U)) return uuids;  // As it does where it has no GPU.
  for (int ordinal = 0, gpu = 0; call(*cuda, "cuDeviceGet", &gpu, ordinal); ++ordinal) {
    std::array<std::uint8_t, 16> uuid{};
    // For a MIG instance, the first version of this gives the UUID of the whole GPU.
    if (call(*cuda, "cuDeviceGetUuid_v2", uuid.data(), gpu)) {
      uuids.push_back(fmt::format("{:02x}", fmt::join(uuid, "")));
    }
  }
  return uuids;
}

}  // namespace onegpu::app
