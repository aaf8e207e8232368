// The profile that a survey keeps for each of a user's devices, and that later runs take unasked.
#pragma once

#include <optional>
#include <string>

#include "onegpu/profile.hpp"

namespace onegpu::app {

using VariantKeys = decltype(Profile::failed);

struct StoredProfile {
  Profile profile;
  /// Those of its failed variants that failed themselves, with this driver and this release.
  VariantKeys known_faults;
};

/// False if no device can have one.
bool has_stored_profiles();

/// Its name for use in a file's, as in "nvidia-h100-pcie".
std::string file_stem(const DeviceInfo& device);

/// In ONEGPU_PROFILES, or else in the user's own folder. Nothing if that variable is empty.
std::optional<std::string> stored_profile_path(const DeviceInfo& device);

/// Nothing if there is none. Throws InputError.
std::optional<StoredProfile> read_stored_profile(const std::string& path, const DeviceInfo& device);

/// Throws WriteError.
void store_profile(const std::string& path, const StoredProfile& stored, const DeviceInfo& device);

/// What reports call it.
std::string digest_of(const Profile& profile);

}  // namespace onegpu::app
