// A CUDA or OpenCL source, and the user's own headers that it includes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "kernel_source/tokens.hpp"

namespace onegpu::app {

struct SourceFile {
  std::string name;  ///< The path of the first file, and for a header what #include calls it.
  std::string text;
  bool is_library = false;  ///< It was found through a folder for includes.

  auto operator<=>(const SourceFile&) const = default;
};

/// The source comes first. Headers that are not found are left for the compiler. Throws InputError.
std::vector<SourceFile> read_sources(const std::string& path,
                                     std::span<const std::string> include_folders);

/// Of all but the libraries.
std::vector<Token> own_tokens(std::span<const SourceFile> files);

/// With the user's own headers in the place of their first #include, and each line's true place.
std::string as_one_text(std::span<const SourceFile> files);

std::uint64_t hash_of(std::span<const SourceFile> files, std::uint64_t seed = 0);

/// The header's name, if the token is an #include.
std::optional<std::string_view> header_named_by(Token token);

}  // namespace onegpu::app
