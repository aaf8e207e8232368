#include "shader/placeholders.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <regex>

namespace onegpu::app {
namespace {

const std::regex placeholder(R"(\{(\w+)\})");

}  // namespace

std::string with_environment(const Word& path) {
  static const std::regex variable(R"(^\$(\w+))");
  std::smatch found;
  if (!std::regex_search(path.text, found, variable)) return path.text;
  const char* folder = std::getenv(found.str(1).c_str());
  if (folder == nullptr || *folder == '\0') {
    fail(path.place,
         fmt::format("set the environment variable {} to the folder that holds {}", found.str(1),
                     std::filesystem::path(path.text).filename().string()));
  }
  return std::filesystem::absolute(folder).string() + found.suffix().str();
}

bool has_placeholder(const std::string& text) { return std::regex_search(text, placeholder); }

std::string with_placeholders(const std::string& text,
                              const std::function<std::string(const std::string&)>& value_of) {
  std::smatch found;
  if (!std::regex_search(text, found, placeholder)) return text;
  return found.prefix().str() + value_of(found.str(1)) +
         with_placeholders(found.suffix().str(), value_of);
}

}  // namespace onegpu::app
