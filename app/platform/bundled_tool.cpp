#include "platform/bundled_tool.hpp"

#include <filesystem>
#include <system_error>

#include "platform/host.hpp"

namespace onegpu::app {

std::optional<std::string> bundled_tool(std::string_view name) {
  namespace fs = std::filesystem;
  std::error_code error;
  fs::path program = this_program();
  if (fs::is_symlink(program, error)) program = fs::read_symlink(program, error);
  const fs::path tool = program.parent_path() / "tools" / name;
  if (!tool.is_absolute() || !fs::exists(tool, error)) return std::nullopt;
  return tool.string();
}

}  // namespace onegpu::app
