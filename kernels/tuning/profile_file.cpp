#include "onegpu/profile_file.hpp"

#include <sstream>

#include "json_file.hpp"

namespace onegpu {
namespace {

using tuning::Json;
using tuning::Object;

constexpr std::uint32_t profile_version = 1;

tuning::FileKind kind() { return {"profile", "a profile", profile_version}; }

/// The cost model divides by these.
double figure(const Object& object, const char* key) {
  const auto value = object.number<double>(key);
  if (value < 1e-9 || value > 1e12) object.refuse(key, "between 1e-9 and 1e12");
  return value;
}

Profile profile_from(const Object& root) {
  if (root.has("survey")) {
    const Object nested = root.object("survey").object("profile");
    if (nested.number<std::uint32_t>("schema_version") > profile_version) {
      nested.refuse("schema_version", "one that this release reads: use a newer one");
    }
    return profile_from(nested);
  }
  Profile profile{.device = root.text("device")};
  for (const auto& [key, member, required] : profile_figures) {
    if (required || root.has(key)) profile.*member = figure(root, key);
  }
  const Object tiles = root.object("tiles");
  for (const std::string& key : tiles.keys()) {
    for (const auto& [name, member] : tile_figures) {
      profile.tiles[key].*member = figure(tiles.object(key), name);
    }
  }
  for (const std::string& key : root.texts_if_any("failed")) profile.failed.insert(key);
  return profile;
}

}  // namespace

Profile read_profile(const std::filesystem::path& file) {
  Profile profile;
  tuning::read_json(file, kind(), [&](const Object& root) { profile = profile_from(root); });
  return profile;
}

Profile parse_profile(std::string_view text) {
  std::istringstream stream{std::string(text)};
  Profile profile;
  tuning::read_json(stream, "the text", kind(),
                    [&](const Object& root) { profile = profile_from(root); });
  return profile;
}

std::string profile_text(const Profile& profile) {
  Json json{{"schema_version", profile_version}, {"device", profile.device}};
  for (const ProfileFigure& each : profile_figures) json[each.key] = profile.*each.member;
  json["tiles"] = Json::object();
  for (const auto& [key, tile] : profile.tiles) {
    for (const auto& [name, member] : tile_figures) json["tiles"][key][name] = tile.*member;
  }
  json["failed"] = profile.failed;
  return json.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace onegpu
