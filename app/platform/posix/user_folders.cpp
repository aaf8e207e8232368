#include "platform/user_folders.hpp"

#include <cstdlib>

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> folder_in(const char* variable, const fs::path& below) {
  const char* folder = std::getenv(variable);
  if (folder == nullptr || *folder != '/') return std::nullopt;
  return folder / below / "onegpu-bench";
}

std::optional<fs::path> xdg_folder(const char* variable, const char* below_home) {
  const auto chosen = folder_in(variable, "");
  return chosen ? chosen : folder_in("HOME", below_home);
}

}  // namespace

std::optional<fs::path> user_cache_folder() { return xdg_folder("XDG_CACHE_HOME", ".cache"); }

std::optional<fs::path> user_config_folder() { return xdg_folder("XDG_CONFIG_HOME", ".config"); }

}  // namespace onegpu::app
