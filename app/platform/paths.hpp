// What a path means to the system.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>

namespace onegpu::app {

inline constexpr std::string_view standard_input_file = "/dev/stdin",
                                  standard_output_file = "/dev/stdout", null_file = "/dev/null";

/// Whether the path stands for something that is open already, as /dev/fd/3 and NUL do.
bool names_open_file(std::string_view path);

// With mingw-w64, std::filesystem knows neither links nor network shares. These two do.

bool is_link(const std::string& path);

/// With no link in the part of it that exists.
std::filesystem::path real_path(const std::filesystem::path& path, std::error_code& error);

/// For comparing paths: in lower case, where the system ignores case.
std::filesystem::path case_folded(const std::filesystem::path& path);

}  // namespace onegpu::app
