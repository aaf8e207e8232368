#include "platform/shared_library.hpp"

#include <dlfcn.h>

namespace onegpu::app {

const char* const cuda_driver_file = "libcuda.so.1";
const char* const opencl_loader_file = "libOpenCL.so.1";

std::string nvrtc_file(int release) {
  return "libnvrtc.so." + (release == 11 ? "11.2" : std::to_string(release));
}

std::optional<SharedLibrary> SharedLibrary::load(const std::string& file) {
  void* const handle = dlopen(file.c_str(), RTLD_NOW);
  return handle == nullptr ? std::nullopt : std::optional(SharedLibrary(handle));
}

void* SharedLibrary::address_of(const char* name) const {
  void* const preloaded = dlsym(RTLD_DEFAULT, name);
  return preloaded != nullptr ? preloaded : dlsym(handle_, name);
}

std::filesystem::path SharedLibrary::file_of(const char* function) const {
  Dl_info found{};
  if (dladdr(address_of(function), &found) == 0) return {};
  std::error_code gone;
  return std::filesystem::canonical(found.dli_fname, gone);
}

}  // namespace onegpu::app
