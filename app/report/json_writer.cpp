#include "report/json.hpp"
#include "report/json_keys.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {
namespace {

class Writer {
 public:
  explicit Writer(Json& object) : object_(object) {}

  template <typename T>
  void operator()(const char* key, const T& value) {
    object_[key] = encode(value);
  }
  template <typename T>
  void operator()(const char* key, const std::optional<T>& value) {
    if (value) (*this)(key, *value);
  }
  void required(const char* key, const auto& value) { (*this)(key, value); }
  void derived(const char* key, double value) { (*this)(key, value); }

 private:
  template <typename T>
  static Json encode(const T& value) {
    if constexpr (std::is_enum_v<T>) {
      return name(value);
    } else if constexpr (std::is_constructible_v<Json, T>) {
      return value;
    } else {
      Json object = Json::object();
      Writer writer(object);
      list_keys(writer, value);
      return object;
    }
  }

  template <typename T>
  static Json encode(const std::vector<T>& values) {
    Json array = Json::array();
    for (const T& value : values) array.push_back(encode(value));
    return array;
  }

  static Json encode(const FieldValues& fields) {
    Json object = Json::object();
    for (const auto& [field, value] : fields) {
      object[field] = std::visit([](const auto& held) { return Json(held); }, value);
    }
    return object;
  }

  Json& object_;
};

}  // namespace

std::string to_json(const Report& report) {
  Json object{{"schema_version", report_schema_version}};
  Writer writer(object);
  list_keys(writer, report);
  return by_lines(object);
}

}  // namespace onegpu::app
