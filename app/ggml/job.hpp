// A job of onegpu-bench, as onegpu-ggml reads it. docs/your-kernel.md gives the format.
#pragma once

#include <ggml.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "report/json_text.hpp"

namespace onegpu::app::ggml {

using Bytes = std::vector<std::byte>;

class Job {
 public:
  explicit Job(Json json);
  [[nodiscard]] const Json& json() const { return json_; }

  // The fields of its problem. One that the problem lacks is 0, false or empty.
  [[nodiscard]] std::int64_t size(const std::string& name) const {
    return field<std::int64_t>(name);
  }
  [[nodiscard]] float number(const std::string& name) const { return field<float>(name); }
  [[nodiscard]] bool flag(const std::string& name) const { return field<bool>(name); }
  [[nodiscard]] std::string word(const std::string& name) const { return field<std::string>(name); }
  /// Of a field such as dtype_a. Throws Unsupported if ggml has no such type.
  [[nodiscard]] ggml_type type(const std::string& name) const;

  [[nodiscard]] bool has_input(const std::string& name) const;
  /// Its elements in the problem's type for it, or in a wider one.
  [[nodiscard]] Bytes read_input(const std::string& name, ggml_type type) const;
  /// Whether some row of `ids` names an expert twice.
  [[nodiscard]] bool repeats_an_expert() const { return repeats_an_expert_; }

 private:
  template <typename T>
  [[nodiscard]] T field(const std::string& name) const {
    const Json value = json_.at("problem").value(name, Json());
    return value.is_null() ? T{} : value.get<T>();
  }

  Json json_;
  bool repeats_an_expert_ = false;
};

}  // namespace onegpu::app::ggml
