#include "suite/builtin.hpp"

#include <array>
#include <utility>

namespace onegpu::app {

std::span<const BuiltinSuite> builtin_suites() {
  static constexpr auto suites = std::to_array<BuiltinSuite>({
#include "builtin_suites.inc"
  });
  return suites;
}

std::vector<std::string_view> builtin_suite_names() {
  std::vector<std::string_view> names;
  for (const BuiltinSuite& suite : builtin_suites()) names.push_back(suite.name);
  return names;
}

std::optional<Source> open_builtin_suite(std::string_view name) {
  constexpr std::string_view extension = ".yaml";
  if (name.ends_with(extension)) name.remove_suffix(extension.size());
  for (const BuiltinSuite& suite : builtin_suites()) {
    if (suite.name != name) continue;
    Source source = make_source(std::string(name).append(extension), std::string(suite.text));
    return Source{std::move(source.name), std::move(source.text), std::nullopt};
  }
  return std::nullopt;
}

}  // namespace onegpu::app
