// The files of suites/, which the build puts into the program.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "suite/source.hpp"

namespace onegpu::app {

struct BuiltinSuite {
  std::string_view name;  ///< The file's, less ".yaml".
  std::string_view text;
};

std::span<const BuiltinSuite> builtin_suites();
std::vector<std::string_view> builtin_suite_names();

/// Takes "smoke" or "smoke.yaml".
std::optional<Source> open_builtin_suite(std::string_view name);

}  // namespace onegpu::app
