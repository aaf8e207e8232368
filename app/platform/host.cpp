#include "platform/host.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <limits>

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

bool names_open_file(std::string_view path) {
  return path == standard_output_file || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

std::optional<std::size_t> terminal_columns(std::FILE* stream) {
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col;
}

double available_host_bytes() {
  double bytes = std::numeric_limits<double>::infinity();
  std::ifstream system("/proc/meminfo");
  for (std::string word; system >> word;) {
    if (double kib = 0; word == "MemAvailable:" && system >> kib) bytes = 1024 * kib;
  }
  std::ifstream container("/sys/fs/cgroup/memory.max");
  if (double limit = 0; container >> limit) bytes = std::min(bytes, limit);
  return bytes;
}

std::string this_program() {
  constexpr const char* link = "/proc/self/exe";
  return std::filesystem::exists(link) ? link : "onegpu-bench";
}

std::vector<std::string> environment_variables() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    variables.emplace_back(*variable);
  }
  return variables;
}

void set_default_variable(const char* name, const char* value) { setenv(name, value, 0); }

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
