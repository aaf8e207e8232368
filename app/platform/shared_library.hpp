// A library that is loaded when it is needed, so that the program starts without it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace onegpu::app {

extern const char* const cuda_driver_file;
extern const char* const opencl_loader_file;

/// The file of NVRTC from this major release of CUDA.
std::string nvrtc_file(int release);

/// It is never unloaded, since drivers start threads.
class SharedLibrary {
 public:
  /// A path, or a name for the system to look for. Nothing if it cannot be loaded.
  static std::optional<SharedLibrary> load(const std::string& file);

  /// Null if there is none. As for a linked program, a library that is preloaded comes first:
  /// that is how simulators and profilers stand in.
  template <typename Function>
  [[nodiscard]] Function* function(const char* name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

  /// The file that holds this function, with no links in its path.
  [[nodiscard]] std::filesystem::path file_of(const char* function) const;

 private:
  explicit SharedLibrary(void* handle) : handle_(handle) {}
  [[nodiscard]] void* address_of(const char* name) const;

  void* handle_;
};

}  // namespace onegpu::app
