// Compiles CUDA with NVIDIA's run-time compiler, which needs no GPU.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "native/parameter_types.hpp"
#include "shader/launch_plan.hpp"

namespace onegpu::app::cuda {

struct ImageKernel {
  std::string name, symbol;
  std::vector<ParameterType> parameters;
};

struct Image {
  std::string code;  ///< A cubin, or PTX for a GPU that is newer than the compiler.
  std::vector<ImageKernel> kernels;
  std::map<std::string, std::string> variables;  ///< The source's, each with its symbol.
  std::vector<std::string> globals;              ///< The symbols of all in global memory.
};

struct NvrtcFunctions;

class Nvrtc {
 public:
  /// For a driver of this major release, and a GPU of this capability, such as 90.
  /// Throws Unsupported, with what to install.
  Nvrtc(int driver_release, int capability);

  [[nodiscard]] std::string version() const;
  /// Throws CompileError.
  [[nodiscard]] Image compile(const NativeSource& source) const;

 private:
  std::shared_ptr<const NvrtcFunctions> nvrtc_;
  std::string target_;
  std::vector<std::string> header_folders_;  ///< The toolkit's.
};

}  // namespace onegpu::app::cuda
