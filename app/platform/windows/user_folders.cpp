#include "platform/user_folders.hpp"

#include <cstdlib>

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> folder_in(const char* variable) {
  const char* folder = std::getenv(variable);
  if (folder == nullptr || *folder == '\0') return std::nullopt;
  return fs::path(folder) / "onegpu-bench";
}

}  // namespace

std::optional<fs::path> user_cache_folder() { return folder_in("LOCALAPPDATA"); }

std::optional<fs::path> user_config_folder() { return folder_in("APPDATA"); }

}  // namespace onegpu::app
