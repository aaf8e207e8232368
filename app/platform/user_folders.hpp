// Where this program keeps a user's files between runs. The folders may not exist yet.
#pragma once

#include <filesystem>
#include <optional>

namespace onegpu::app {

/// For what can be made again: in $XDG_CACHE_HOME, ~/.cache or %LOCALAPPDATA%.
/// Nothing for a user with no home.
std::optional<std::filesystem::path> user_cache_folder();

/// For what should stay: in $XDG_CONFIG_HOME, ~/.config or %APPDATA%.
std::optional<std::filesystem::path> user_config_folder();

}  // namespace onegpu::app
