#include "cli/device_choice.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/allotment.hpp"
#include "console/console.hpp"
#include "model/case.hpp"
#include "model/text.hpp"
#include "onegpu/detail/device_rank.hpp"
#include "onegpu/profile_file.hpp"
#include "report/report.hpp"
#include "run/runner.hpp"

namespace onegpu::app {
namespace {

bool fits(const DeviceInfo& device, const std::string& word, bool is_index) {
  if (is_index) return word == std::to_string(device.index);
  if (word == "discrete" || word == "integrated" || word == "cpu") {
    return word == device_record(device).type;
  }
  return word == every_device || lower_case(device.name).find(word) != std::string::npos;
}

Profile profile_in(const std::string& file) {
  try {
    return read_profile(file);
  } catch (const InvalidArgument& error) {
    throw InputError(error.what());
  }
}

/// Another device's profile may be the best there is, so it is used all the same.
void warn_if_foreign(const Profile& profile, const std::string& file, const DeviceOptions& device) {
  for (const DeviceInfo& listed : list_devices()) {
    if (listed.index == device.index.value_or(listed.index) && listed.name == profile.device)
      return;
  }
  log_warning(fmt::format("{} is the profile of {}, which this device is not", file,
                          in_quotes(profile.device)));
}

}  // namespace

Option profile_flag() {
  return {"--profile", "FILE", "Choose default kernels by this file of the calibrate command"};
}

Option no_stored_profile_flag() {
  return {no_stored_profile, "", "Do without the profile that the survey command stored"};
}

Option device_flag() {
  return {.name = "--device",
          .value = "WHICH",
          .help =
              "An index, part of a name, discrete, integrated, cpu, or all (default: the best "
              "there is)",
          .choices = {"discrete", "integrated", "cpu", std::string(every_device)}};
}

std::vector<DeviceInfo> our_devices() {
  std::vector<DeviceInfo> devices = list_devices();
  for (const Allotment& allotment : allotments(devices)) {
    for (DeviceInfo& device : devices) {
      if (device.unusable_reason.empty() && allotment.leaves_out(device)) {
        device.unusable_reason = allotment.setting + " leaves it out";
      }
    }
  }
  return devices;
}

std::vector<DeviceInfo> match_devices(std::span<const DeviceInfo> devices,
                                      std::string_view wanted) {
  const std::string word = lower_case(trim(wanted));
  const bool is_index =
      std::ranges::any_of(devices, [&](const DeviceInfo& d) { return fits(d, word, true); });
  std::vector<DeviceInfo> matches;
  std::string list;
  for (const DeviceInfo& device : devices) {
    const bool usable = device.unusable_reason.empty();
    if (usable && fits(device, word, is_index)) matches.push_back(device);
    list +=
        fmt::format("\n  {}: {} ({}){}{}", device.index, device.name, device_record(device).type,
                    usable ? "" : ", not usable: ", device.unusable_reason);
  }
  if (matches.empty()) {
    throw NoDevice(fmt::format("--device {} matches no usable device among these:{}",
                               shell_word(wanted), list));
  }
  if (word != every_device) matches.resize(1);
  return matches;
}

std::vector<DeviceOptions> chosen_devices(const Arguments& arguments) {
  std::vector<DeviceOptions> chosen(1);
  if (arguments.has("--device")) {
    chosen.clear();
    for (const DeviceInfo& device : match_devices(our_devices(), arguments.value("--device"))) {
      chosen.push_back({.index = device.index});
    }
  } else if (is_allotted()) {
    const std::vector<DeviceInfo> devices = list_devices();
    chosen.front().index = allotted_device(allotments(devices), devices);
  }
  if (!arguments.has("--profile")) return chosen;
  const Profile profile = profile_in(arguments.value("--profile"));
  for (DeviceOptions& device : chosen) {
    warn_if_foreign(profile, arguments.value("--profile"), device);
    use_profile(device, profile);
  }
  return chosen;
}

DeviceInfo device_to_open(const DeviceOptions& options) {
  const std::vector<DeviceInfo> devices = list_devices();
  DeviceInfo device =
      options.index ? devices.at(*options.index) : std::ranges::min(devices, {}, device_rank);
  if (!device.unusable_reason.empty()) {
    throw NoDevice(device.name + " cannot be used: " + device.unusable_reason);
  }
  return device;
}

std::optional<StoredProfile> stored_profile_for(const Arguments& arguments,
                                                const DeviceInfo& device) {
  const auto path = stored_profile_path(device);
  if (!path || arguments.is_on(no_stored_profile)) return std::nullopt;
  try {
    return read_stored_profile(*path, device);
  } catch (const InputError& error) {
    log_warning(fmt::format("{}; it is not used", error.what()));
    return std::nullopt;
  }
}

std::optional<std::string> use_stored_profile(const Arguments& arguments, DeviceOptions& device,
                                              const Report* baseline) {
  // Listing the devices here takes time, and brings the driver into this process.
  if (arguments.has("--profile") || !has_stored_profiles()) return std::nullopt;
  const DeviceInfo info = device_to_open(device);
  const std::optional<StoredProfile> stored = stored_profile_for(arguments, info);
  if (!stored) return std::nullopt;
  if (baseline != nullptr && !baseline->stored_profile) {
    log_note("The stored profile is not used, since the baseline was made without one.");
    return std::nullopt;
  }
  log_note(fmt::format("Using the stored profile {}; {} turns that off.",
                       *stored_profile_path(info), no_stored_profile));
  use_profile(device, stored->profile);
  return digest_of(stored->profile);
}

std::string rerun_flags(const Arguments& arguments, const DeviceOptions& device) {
  const auto flag = [](std::string_view name, const std::string& value) {
    return fmt::format(" {}{}{}", name, value.starts_with('-') ? '=' : ' ', shell_word(value));
  };
  std::string flags;
  if (arguments.has("--device") && device.index) {
    const std::string given = arguments.value("--device");
    const bool one_of_all = lower_case(trim(given)) == every_device;
    flags += flag("--device", one_of_all ? std::to_string(*device.index) : given);
  }
  if (arguments.has("--profile")) flags += flag("--profile", arguments.value("--profile"));
  if (arguments.is_on(no_stored_profile)) flags.append(" ").append(no_stored_profile);
  if (arguments.is_on("--validate")) flags += " --validate";
  return flags;
}

}  // namespace onegpu::app
