#include "calibrate/timings_file.hpp"

#include <memory>

#include "calibrate/capabilities_json.hpp"
#include "files/files.hpp"
#include "model/case.hpp"
#include "onegpu/profile_file.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {
namespace {

constexpr int schema_version = 1;

Timings timings_from(const nlohmann::json& json) {
  if (json.at("schema_version") != schema_version) throw Error("its schema_version is not 1");
  Timings timings{json.at("device"), json.at("capabilities")};
  for (const nlohmann::json& row : json.at("times")) {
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
