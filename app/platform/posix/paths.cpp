#include "platform/paths.hpp"

namespace onegpu::app {

namespace fs = std::filesystem;

bool names_open_file(std::string_view path) {
  return path == standard_output_file || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/");
}

fs::path real_path(const fs::path& path, std::error_code& error) {
  return fs::weakly_canonical(path, error);
}

fs::path case_folded(const fs::path& path) { return path; }

}  // namespace onegpu::app
