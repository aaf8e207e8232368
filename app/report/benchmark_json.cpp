#include "report/formats.hpp"
#include "report/json_text.hpp"

namespace onegpu::app {

std::string to_benchmark_json(const Report& report) {
  Json benchmarks = Json::array();
  for (const Result& result : report.results) {
    if (!has_speed(result)) continue;
    // compare.py prints no decimals, hence nanoseconds, and it needs a cpu_time.
    const double nanoseconds = result.timing->median_us * 1e3;
    benchmarks.push_back({{"name", result.id},
                          {"run_name", result.id},
                          {"run_type", "iteration"},
                          {"threads", 1},
                          {"iterations", result.timing->samples_us.size()},
                          {"real_time", nanoseconds},
                          {"cpu_time", nanoseconds},
                          {"time_unit", "ns"},
                          {"label", result.variant},
                          {"bytes_per_second", giga_rate(result.bytes, result) * 1e9},
                          {"flops_per_second", giga_rate(result.flops, result) * 1e9}});
  }
  const Json context{{"json_schema_version", 1},
                     {"date", report.started},
                     {"executable", report.tool.name},
                     {"commit", report.tool.commit},
                     {"limitation", report.tool.limitation},
                     {"device", report.device.name},
                     {"device_type", report.device.type},
                     {"driver", report.device.driver},
                     {"complete", report.complete},
                     {"caches", Json::array()}};
  return by_lines({{"context", context}, {"benchmarks", std::move(benchmarks)}});
}

}  // namespace onegpu::app
