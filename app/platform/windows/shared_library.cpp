#include "platform/shared_library.hpp"

#include <windows.h>

namespace onegpu::app {

const char* const cuda_driver_file = "nvcuda.dll";
const char* const opencl_loader_file = "OpenCL.dll";

std::string nvrtc_file(int release) {
  return "nvrtc64_" + std::to_string(release == 11 ? 112 : 10 * release) + "_0.dll";
}

std::optional<SharedLibrary> SharedLibrary::load(const std::string& file) {
  std::filesystem::path path = file;
  // With this flag, the libraries that it needs are looked for beside it.
  const DWORD flags = path.is_absolute() ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
  const HMODULE handle = LoadLibraryExW(path.make_preferred().c_str(), nullptr, flags);
  return handle == nullptr ? std::nullopt : std::optional(SharedLibrary(handle));
}

void* SharedLibrary::address_of(const char* name) const {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(handle_), name));
}

std::filesystem::path SharedLibrary::file_of(const char* /*function*/) const {
  constexpr DWORD longest_path = 32768;
  std::wstring path(longest_path, L'\0');
  path.resize(GetModuleFileNameW(static_cast<HMODULE>(handle_), path.data(), longest_path));
  return path;
}

}  // namespace onegpu::app
