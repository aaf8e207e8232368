// What a manifest leaves open: a folder of the user's, and parts of names that follow the problem.
#pragma once

#include <functional>
#include <string>

#include "suite/source.hpp"

namespace onegpu::app {

/// A path that starts with $NAME gets that environment variable there, as an absolute path.
/// Throws InputError if it is not set.
std::string with_environment(const Word& path);

bool has_placeholder(const std::string& text);
/// Puts `value_of(NAME)` in the place of each {NAME}.
std::string with_placeholders(const std::string& text,
                              const std::function<std::string(const std::string&)>& value_of);

}  // namespace onegpu::app
