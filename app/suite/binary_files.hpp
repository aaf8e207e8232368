// Naming the files that are given by mistake, as they are no text.
#pragma once

#include <string_view>

namespace onegpu::app {

/// Throws InputError if the file's first bytes are those of a picture, an archive or the like.
void refuse_known_binary(std::string_view name, std::string_view start);

/// Throws InputError, for a file that is known to be no text.
[[noreturn]] void refuse_binary(std::string_view name, std::string_view start);

}  // namespace onegpu::app
