#include "calibrate/stored_profile.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <cstdlib>
#include <filesystem>
#include <regex>
#include <system_error>
#include <utility>

#include "files/files.hpp"
#include "model/case.hpp"
#include "model/text.hpp"
#include "onegpu/profile_file.hpp"
#include "platform/user_folders.hpp"
#include "report/json_text.hpp"
#include "report/report.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

/// python/onegpu/_kernels/device.py looks in the same place.
std::optional<fs::path> profiles_folder() {
  if (const char* chosen = std::getenv("ONEGPU_PROFILES")) {
    return *chosen == '\0' ? std::nullopt : std::optional<fs::path>(chosen);
  }
  const auto usual = user_config_folder();
  return usual ? std::optional(*usual / "profiles") : std::nullopt;
}

}  // namespace

bool has_stored_profiles() {
  std::error_code absent;
  return fs::is_directory(profiles_folder().value_or(""), absent);
}

std::string file_stem(const DeviceInfo& device) {
  const std::string words =
      std::regex_replace(lower_case(device.name), std::regex("[^a-z0-9]+"), " ");
  return fmt::format("{}", fmt::join(split(trim(words), ' '), "-"));
}

std::optional<std::string> stored_profile_path(const DeviceInfo& device) {
  const auto folder = profiles_folder();
  return folder ? std::optional((*folder / (file_stem(device) + ".json")).string()) : std::nullopt;
}

std::optional<StoredProfile> read_stored_profile(const std::string& path,
                                                 const DeviceInfo& device) try {
  if (std::error_code absent; !fs::is_regular_file(path, absent)) return std::nullopt;
  StoredProfile stored{read_profile(path)};
  const Json json = Json::parse(read_json_text(path));
  if (json.value("release", "") != this_tool().version) {
    // It was held against the built-in profile of its day, and not against today's.
    if (const auto builtin = builtin_profile(device.name)) {
      stored.profile.failed = std::exchange(stored.profile, *builtin).failed;
    }
  } else if (json.value("driver", "") == device.driver) {
    stored.known_faults = json.value("known_faults", VariantKeys());
  }
  return stored;
} catch (const InvalidArgument& error) {
  throw InputError(error.what());
} catch (const Json::exception& error) {
  throw InputError(fmt::format("{} is not a stored profile: {}", path, error.what()));
}

void store_profile(const std::string& path, const StoredProfile& stored, const DeviceInfo& device) {
  Json json = Json::parse(profile_text(stored.profile));
  json["release"] = this_tool().version;
  json["driver"] = device.driver;
  json["known_faults"] = stored.known_faults;
  std::error_code reported_by_the_write;
  fs::create_directories(fs::path(path).parent_path(), reported_by_the_write);
  replace_file(path, by_lines(json));
}

std::string digest_of(const Profile& profile) {
  const std::string text = profile_text(profile);
  return fmt::format("{:08x}", XXH32(text.data(), text.size(), 0));
}

}  // namespace onegpu::app
