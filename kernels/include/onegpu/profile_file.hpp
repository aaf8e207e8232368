// The files that `onegpu-bench calibrate` writes. Link onegpu::tuning for this header.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "onegpu/error.hpp"
#include "onegpu/profile.hpp"

namespace onegpu {

/// Throws InvalidArgument if it cannot be read, is no profile, or is of a newer format.
/// A device takes it as Capabilities::profile, through DeviceOptions::restrict_capabilities.
Profile read_profile(const std::filesystem::path& file);

/// The content of a file, and back. The second throws InvalidArgument.
std::string profile_text(const Profile& profile);
Profile parse_profile(std::string_view text);

}  // namespace onegpu
