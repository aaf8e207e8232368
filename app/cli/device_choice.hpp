// What --device and --profile mean, and when a device gets its stored profile.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "calibrate/stored_profile.hpp"
#include "cli/command.hpp"
#include "onegpu/capabilities.hpp"
#include "onegpu/device.hpp"

namespace onegpu::app {

struct Report;

inline constexpr std::string_view every_device = "all";
inline constexpr const char* no_stored_profile = "--no-stored-profile";

Option device_flag();
Option profile_flag();
Option no_stored_profile_flag();

/// As list_devices(), but a GPU that a scheduler has not given this process is not usable.
std::vector<DeviceInfo> our_devices();

/// The usable devices that `wanted` stands for: one, unless it is "all". Throws NoDevice.
std::vector<DeviceInfo> match_devices(std::span<const DeviceInfo> devices, std::string_view wanted);

/// How to open each device that --device chooses. Throws NoDevice or InputError.
std::vector<DeviceOptions> chosen_devices(const Arguments& arguments);

/// Throws NoDevice.
DeviceInfo device_to_open(const DeviceOptions& options);

/// Nothing if there is none, or the arguments rule it out. A damaged one costs only a warning.
std::optional<StoredProfile> stored_profile_for(const Arguments& arguments,
                                                const DeviceInfo& device);

/// Gives the device its stored profile, says so, and returns its digest. A run that is gated gets
/// it only if its `baseline` had one too.
std::optional<std::string> use_stored_profile(const Arguments& arguments, DeviceOptions& device,
                                              const Report* baseline = nullptr);

/// What a case's rerun command needs so that it meets this device again, set up in the same way.
/// Each flag has a space before it.
std::string rerun_flags(const Arguments& arguments, const DeviceOptions& device);

}  // namespace onegpu::app
