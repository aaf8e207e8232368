#include "calibrate/timings_file.hpp"

#include <cstdint>
#include <limits>
#include <memory>

#include "calibrate/capabilities_json.hpp"
#include "files/files.hpp"
#include "model/case.hpp"
#include "onegpu/profile_file.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {
namespace {

constexpr int schema_version = 1;

/// The library's conversions would wrap or truncate any other number.
void require_counts(const nlohmann::json& object) {
  for (const auto& [key, value] : object.items()) {
    if (!value.is_number() || key == "us" || key == "estimated_us") continue;
    if (!value.is_number_unsigned() ||
        (key != "max_buffer_bytes" && value > std::numeric_limits<std::uint32_t>::max())) {
      throw Error(key + " is " + value.dump() + ", which is out of range");
    }
  }
}

/// The planners count on the least that any device has.
Capabilities capabilities_from(const nlohmann::json& json) {
  require_counts(json);
  for (const auto& shape : json.value("matrix_shapes", nlohmann::json::array())) {
    require_counts(shape);
    if (shape.at("m") == 0 || shape.at("n") == 0 || shape.at("k") == 0) {
      throw Error("a matrix shape has a side of 0");
    }
  }
  const nlohmann::json least = Capabilities();
  for (const std::string key :
       {"max_workgroup_invocations", "max_workgroup_count", "max_shared_bytes", "max_loop_steps"}) {
    if (json.contains(key) && json.at(key) < least.at(key)) {
      throw Error(key + " is below " + least.at(key).dump());
    }
  }
  return json.get<Capabilities>();
}

Timings timings_from(const nlohmann::json& json) {
  if (json.at("schema_version") != schema_version) throw Error("its schema_version is not 1");
  Timings timings{json.at("device"), capabilities_from(json.at("capabilities"))};
  for (const nlohmann::json& row : json.at("times")) {
    require_counts(row);
    const double us = row.at("us");
    if (us <= 0) throw Error("a time is not above 0");
    timings.cases[row.at("case")][{row.at("variant"), row.at("slices")}] = {us};
  }
  return timings;
}

}  // namespace

Timings read_timings(const std::string& path) {
  const std::string text = read_json_text(path);
  try {
    const auto json = nlohmann::json::parse(text);
    if (!json.contains("survey")) return timings_from(json);
    Timings timings = timings_from(json.at("survey").at("timings"));
    // For the variants that failed.
    timings.capabilities.profile = std::make_shared<Profile>(parse_profile(text));
    return timings;
  } catch (const std::exception& error) {
    throw InputError(path + " does not hold the timings of a calibration: " + error.what());
  }
}

std::string timings_text(const Timings& timings) {
  Json rows = Json::array();
  for (const auto& [id, times] : timings.cases) {
    for (const auto& [choice, time] : times) {
      rows.push_back({{"case", id},
                      {"variant", choice.variant},
                      {"slices", choice.slices},
                      {"us", time.us},
                      {"estimated_us", time.estimated_us}});
    }
  }
  return by_lines({{"schema_version", schema_version},
                   {"device", timings.device},
                   {"capabilities", nlohmann::json(timings.capabilities)},
                   {"times", rows}});
}

}  // namespace onegpu::app
