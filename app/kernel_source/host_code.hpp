// NVRTC and OpenCL's compilers take only device code. So the host's is overwritten with spaces,
// which keeps every line and column of the rest.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "kernel_source/source_files.hpp"

namespace onegpu::app {

enum class Dialect { cuda, opencl };

struct DeviceCode {
  std::vector<SourceFile> files;
  std::vector<std::string> dropped_headers;  ///< Those that were taken for the host's.
};

/// Keeps what is marked as the device's, the types and constants that it names, and those named in
/// `also_used`. Libraries stay as they are.
DeviceCode without_host_code(const std::vector<SourceFile>& files, Dialect dialect,
                             std::string_view also_used);

}  // namespace onegpu::app
