#include "worker/messages.hpp"

#include <span>
#include <string>

#include "model/operation.hpp"
#include "ops/operation.hpp"
#include "report/json.hpp"

namespace onegpu::app {
namespace {

/// As a user would type them, so that a new field needs no word here.
Json changed_values(std::span<const Field> rows, const Case& the_case, const Case& blank) {
  Json values = Json::object();
  for (const Field& row : rows) {
    if (row.same(the_case, blank)) continue;
    for (const FieldValue& value : row.get(the_case)) values[row.name].push_back(to_text(value));
  }
  return values;
}

void set_values(std::span<const Field> rows, const Json& values, Case& the_case) {
  for (const Field& row : rows) {
    if (!values.contains(row.name)) continue;
    for (const Json& text : values.at(row.name)) row.set(the_case, text.get<std::string>());
  }
}

/// What CUDA and OpenCL tell of a device.
void each_member(auto& device, const auto& visit) {
  auto& can = device.capabilities;
  visit("name", device.name);
  visit("type", device.type);
  visit("driver", device.driver);
  visit("vendor_id", device.vendor_id);
  visit("memory_bytes", device.memory_bytes);
  visit("timestamp_bits", device.timestamp_bits);
  visit("max_buffer_bytes", can.max_buffer_bytes);
  visit("max_shared_bytes", can.max_shared_bytes);
  visit("max_workgroup_invocations", can.max_workgroup_invocations);
  visit("subgroup_size", can.subgroup_size);
  visit("compute_units", can.compute_units);
}

}  // namespace

Json encode(const Case& the_case) {
  const OperationModel& model = model_of(the_case.problem);
  const Case blank{.problem = model.blank};
  return {{"op", model.name},
          {"problem", changed_values(model.fields, the_case, blank)},
          {"options", changed_values(case_options(), the_case, blank)}};
}

Case decode_case(const Json& encoded) {
  const OperationModel& model = model_named(encoded.at("op").get<std::string>());
  Case the_case{.problem = model.blank};
  set_values(model.fields, encoded.at("problem"), the_case);
  set_values(case_options(), encoded.at("options"), the_case);
  adopt_files(the_case);
  return the_case;
}

Json encode(const Kernel& kernel) {
  const auto& [shader, constants, subgroup_size, ptx] = kernel;
  return Json::array({shader, constants, subgroup_size, ptx});
}

Kernel decode_kernel(const Json& encoded) {
  return {encoded.at(0), encoded.at(1), encoded.at(2), encoded.at(3)};
}

Json encode(const DeviceInfo& device) {
  Json encoded;
  each_member(device, [&](const char* key, const auto& value) { encoded[key] = value; });
  return encoded;
}

DeviceInfo decode_device(const Json& encoded) {
  DeviceInfo device;
  each_member(device, [&](const char* key, auto& value) { encoded.at(key).get_to(value); });
  return device;
}

Json encode(const Result& result) { return to_json(Report{.results = {result}}); }

Result decode_result(const Json& encoded) {
  return parse_report(encoded.get<std::string>(), "the worker's answer").results.at(0);
}

}  // namespace onegpu::app
