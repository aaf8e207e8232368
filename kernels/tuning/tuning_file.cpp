#include "tuning_file.hpp"

#include <algorithm>
#include <cerrno>
#include <fstream>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <system_error>

#include "onegpu/error.hpp"

namespace onegpu::tuning {
namespace {

using Json = nlohmann::ordered_json;

/// A JSON object and its place in the file, for messages.
class Object {
 public:
  Object(const Json& json, std::string place) : json_(&json), place_(std::move(place)) {}

  [[nodiscard]] bool has(const char* key) const { return json_->contains(key); }

  [[noreturn]] void refuse(const char* key, const std::string& rule) const {
    throw std::runtime_error(place_ + key + (has(key) ? " must be " + rule : " is missing"));
  }

  [[nodiscard]] std::string text(const char* key) const {
    if (!has(key) || !json_->at(key).is_string()) refuse(key, "text");
    return json_->at(key).get<std::string>();
  }
  [[nodiscard]] std::string text_if_any(const char* key) const { return has(key) ? text(key) : ""; }

  template <typename T>
  [[nodiscard]] T number(const char* key) const {
    const double value = has(key) && json_->at(key).is_number() ? json_->at(key).get<double>() : -1;
    if (value < 0 || value > std::numeric_limits<T>::max() || static_cast<T>(value) != value) {
      refuse(key, std::is_integral_v<T> ? "a whole number of 32 bits" : "a number from 0 up");
    }
    return static_cast<T>(value);
  }

  [[nodiscard]] std::vector<Object> list(const char* key) const {
    if (!has(key) || !json_->at(key).is_array()) refuse(key, "a list");
    std::vector<Object> objects;
    for (const Json& element : json_->at(key)) {
      objects.emplace_back(element, place_ + key + "[" + std::to_string(objects.size()) + "].");
    }
    return objects;
  }

 private:
  const Json* json_;
  std::string place_;
};

Trial trial_from(const Object& object) {
  const auto* const outcome = std::ranges::find(outcome_names, object.text("outcome"));
  if (outcome == outcome_names.end()) {
    object.refuse("outcome", "screened, timed, failed, unsupported or error");
  }
  Trial trial{.variant = object.text("variant"),
              .outcome = static_cast<Outcome>(outcome - outcome_names.begin()),
              .digest = object.text_if_any("digest"),
              .message = object.text_if_any("message")};
  if (trial.outcome <= Outcome::timed) trial.time_us = object.number<double>("time_us");
  return trial;
}

Section section_from(const Object& object) {
  Section section{object.text("name"), object.text("driver"),
                  object.number<std::uint32_t>("vendor_id"),
                  object.number<std::uint32_t>("device_id")};
  for (const Object& problem : object.list("problems")) {
    const auto [place, is_new] = section.contests.try_emplace(problem.text("key"));
    if (!is_new) problem.refuse("key", "unique, but " + place->first + " is there twice");
    Contest& contest = place->second;
    contest = {problem.text_if_any("winner"), problem.text_if_any("conditions")};
    if (!problem.has("trials")) continue;
    for (const Object& trial : problem.list("trials")) contest.trials.push_back(trial_from(trial));
  }
  return section;
}

bool same_device(const Section& one, const Section& other) {
  return one.name == other.name && one.driver == other.driver && one.vendor_id == other.vendor_id &&
         one.device_id == other.device_id;
}

File file_from(const Object& root) {
  File file;
  for (const Object& device : root.list("devices")) {
    Section section = section_from(device);
    const auto is_same = [&](const Section& other) { return same_device(section, other); };
    if (std::ranges::any_of(file.sections, is_same)) {
      device.refuse("driver", "unique for its device, but " + section.driver + " is there twice");
    }
    file.sections.push_back(std::move(section));
  }
  return file;
}

std::string compact(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json to_json(const std::string& key, const Contest& contest) {
  Json problem{{"key", key}};
  if (!contest.winner.empty()) problem["winner"] = contest.winner;
  problem["conditions"] = contest.conditions;
  for (const Trial& trial : contest.trials) {
    Json& row = problem["trials"].emplace_back();
    row["variant"] = trial.variant;
    row["outcome"] = outcome_names.at(static_cast<std::size_t>(trial.outcome));
    if (trial.outcome <= Outcome::timed) row["time_us"] = trial.time_us;
    if (!trial.digest.empty()) row["digest"] = trial.digest;
    if (!trial.message.empty()) row["message"] = trial.message;
  }
  return problem;
}

/// The object with one more key: a list that has a line for each element, to be easy to diff.
std::string with_list(const Json& object, const char* key, const std::vector<std::string>& elements,
                      const std::string& indent) {
  std::string text = compact(object);
  text.back() = ',';
  text += compact(key) + ":[";
  for (const std::string& element : elements) {
    text.append(&element == elements.data() ? "\n " : ",\n ").append(indent).append(element);
  }
  return text + "\n" + indent + "]}";
}

}  // namespace

Section& File::section_of(const DeviceInfo& device) {
  const Section wanted{device.name, device.driver, device.vendor_id, device.device_id};
  const auto found = std::ranges::find_if(
      sections, [&](const Section& section) { return same_device(section, wanted); });
  return found == sections.end() ? sections.emplace_back(wanted) : *found;
}

File read(const std::filesystem::path& path) {
  const auto refusal = [&](const std::string& cause) {
    return InvalidArgument("tuning", path.string() + cause);
  };
  std::ifstream stream(path, std::ios::binary);
  if (!stream) throw refusal(" cannot be read: " + std::generic_category().message(errno));
  std::uint32_t version = 0;
  try {
    const Json json = Json::parse(stream);
    const Object root(json, "");
    version = root.number<std::uint32_t>("schema_version");
    if (version == 0) root.refuse("schema_version", "1 or more");
    if (version <= schema_version) return file_from(root);
  } catch (const Json::exception& error) {
    const std::string cause = error.what();
    throw refusal(" is not a tuning file:" + cause.substr(cause.find(']') + 1));
  } catch (const std::ios::failure& error) {
    throw refusal(" cannot be read: " + error.code().message());
  } catch (const std::runtime_error& error) {
    throw refusal(std::string(" is not a tuning file: ") + error.what());
  }
  throw refusal(" has schema_version " + std::to_string(version) +
                ", and this release reads up to " + std::to_string(schema_version) +
                ": use a newer one");
}

std::string to_json(const File& file) {
  std::vector<std::string> devices;
  for (const Section& section : file.sections) {
    std::vector<std::string> problems;
    for (const auto& [key, contest] : section.contests) {
      problems.push_back(compact(to_json(key, contest)));
    }
    const Json device{{"name", section.name},
                      {"driver", section.driver},
                      {"vendor_id", section.vendor_id},
                      {"device_id", section.device_id}};
    devices.push_back(with_list(device, "problems", problems, " "));
  }
  return with_list({{"schema_version", schema_version}}, "devices", devices, "") + '\n';
}

}  // namespace onegpu::tuning
