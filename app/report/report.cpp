#include "report/report.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <array>
#include <ctime>

namespace onegpu::app {

DeviceRecord device_record(const DeviceInfo& info) {
  const Capabilities& can = info.capabilities;
  DeviceRecord record{.name = info.name,
                      .type = device_type_names.at(static_cast<std::size_t>(info.type)),
                      .driver = info.driver,
                      .api_version = info.api_version,
                      .vendor_id = info.vendor_id,
                      .device_id = info.device_id,
                      .limits = {{"memory_bytes", info.memory_bytes},
                                 {"max_buffer_bytes", can.max_buffer_bytes},
                                 {"max_shared_bytes", can.max_shared_bytes},
                                 {"max_workgroup_invocations", can.max_workgroup_invocations},
                                 {"max_workgroup_count", can.max_workgroup_count},
                                 {"subgroup_size", can.subgroup_size},
                                 {"compute_units", can.compute_units},
                                 {"timestamp_bits", info.timestamp_bits}}};
  for (const MatrixShape& shape : can.matrix_shapes) {
    record.matrix_shapes.push_back(
        fmt::format("{}x{}x{} {}", shape.m, shape.n, shape.k, name(shape.input)));
  }
  return record;
}

bool has_speed(const Result& result) {
  return (result.status == Status::passed || result.status == Status::unverified) &&
         result.timing && result.timing->median_us > 0;
}

double giga_rate(double amount, const Result& result) {
  return amount / (result.timing->median_us * 1e3);
}

std::string problem_word(const Result& result, std::string_view field) {
  for (const auto& [name, value] : result.problem) {
    const auto* text = std::get_if<std::string>(&value);
    if (text != nullptr && name == field) return *text;
  }
  return {};
}

std::string element_type(const Result& result) {
  return problem_word(result, result.op == "filter" ? "pixel" : "dtype");
}

bool is_failure(const Result& result) {
  return result.status == Status::failed || result.status == Status::error;
}

Report start_report(std::vector<std::string> arguments) {
  return {.tool = this_tool(),
          .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
          .arguments = std::move(arguments)};
}

}  // namespace onegpu::app
