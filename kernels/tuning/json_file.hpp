// Reading a versioned JSON file, with messages that name the key at fault.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <istream>
#include <limits>
#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace onegpu::tuning {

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

  [[nodiscard]] std::vector<std::string> texts_if_any(const char* key) const {
    if (!has(key)) return {};
    const Json& texts = json_->at(key);
    if (!texts.is_array() || !std::ranges::all_of(texts, &Json::is_string)) {
      refuse(key, "a list of texts");
    }
    return texts.get<std::vector<std::string>>();
  }

  [[nodiscard]] Object object(const std::string& key) const {
    if (!has(key.c_str()) || !json_->at(key).is_object()) refuse(key.c_str(), "an object");
    return {json_->at(key), place_ + key + "."};
  }

  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> names;
    for (const auto& member : json_->items()) names.push_back(member.key());
    return names;
  }

 private:
  const Json* json_;
  std::string place_;
};

struct FileKind {
  std::string field;  ///< Of the InvalidArgument that refuses it.
  std::string name;   ///< As in "a tuning file".
  std::uint32_t newest_version = 1;
};

/// These call `read` with the root, and turn what it throws into InvalidArgument.
void read_json(std::istream& stream, const std::string& origin, const FileKind& kind,
               const std::function<void(const Object&)>& read);
void read_json(const std::filesystem::path& path, const FileKind& kind,
               const std::function<void(const Object&)>& read);

/// On one line.
std::string compact(const Json& json);

}  // namespace onegpu::tuning
