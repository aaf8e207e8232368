#include "report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/text.hpp"
#include "report/text.hpp"
#include "report/totals_view.hpp"

namespace onegpu::app {
namespace {

/// "shader=a/split.yaml/SLICES=2" gives "shader=a/split.yaml".
std::string without_parameters(const std::string& guest) {
  const std::size_t parameter = guest.find('=', guest.find('/'));
  return parameter == std::string::npos ? guest : guest.substr(0, guest.rfind('/', parameter));
}

}  // namespace

StatusCounts::StatusCounts(std::span<const Result> results) {
  for (const Result& result : results) ++counts_.at(static_cast<std::size_t>(result.status));
}

std::size_t StatusCounts::operator[](Status status) const {
  return counts_.at(static_cast<std::size_t>(status));
}

std::string StatusCounts::text() const {
  std::vector<std::string> parts;
  const bool only_planned =
      std::ranges::count(counts_, 0) + 1 == std::ssize(counts_) && (*this)[Status::planned] > 0;
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    const bool always = !only_planned && static_cast<Status>(i) <= Status::failed;
    if (always || counts_[i] > 0)
      parts.push_back(fmt::format("{} {}", counts_[i], status_names[i]));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> guests_that_never_ran(std::span<const Result> results) {
  std::map<std::string, bool> ran;
  for (const Result& result : results) {
    if (!result.guest) continue;
    ran[without_parameters(result.guest->name)] |= result.status != Status::unsupported;
  }
  std::vector<std::string> lines;
  for (const auto& [guest, did_run] : ran) {
    if (!did_run) lines.push_back(guest + " never ran: each of its cases is unsupported.");
  }
  return lines;
}

std::string explanation(const Result& result) {
  std::string text = result.message;
  if (!is_failure(result) || result.command.empty()) return text;
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return text + "Reproduce: " + result.command;
}

std::string timed_work(const Result& result) {
  if (!result.timing) return {};
  return result.timed_without ? "all but its " + *result.timed_without : "the whole problem";
}

std::string cold_method(const Timing& timing) {
  return timing.cold_us || timing.cache == "cold" ? timing.cold_method.value_or("eviction") : "";
}

std::string cache_policy(const Timing& timing) {
  return timing.cache == "cold" ? "cold by " + cold_method(timing) : "hot";
}

std::string tags_text(const std::map<std::string, std::string>& tags) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : tags) parts.push_back(fmt::format("{}={}", key, value));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string device_text(const DeviceRecord& device) {
  if (device.type == "none") return "none";
  return fmt::format("{} ({}), driver {}", device.name, device.type, device.driver);
}

std::string peak_name(std::string key) {
  key.resize(std::min(key.rfind('_'), key.size()));
  std::ranges::replace(key, '_', ' ');
  return key;
}

std::string peak_text(const std::string& key, double peak) {
  return figure(peak) + (key.ends_with("_gbps") ? " GB/s" : " GFLOP/s");
}

std::string tool_text(const ToolRecord& tool) {
  return fmt::format("{} {} ({})", tool.name, tool.version, tool.commit);
}

std::string setup_text(const Report& report) {
  return device_text(report.device) + "; " + tool_text(report.tool);
}

std::vector<std::string> caveats(const Report& report) {
  std::vector<std::string> lines;
  if (report.device.type == "cpu") {
    lines.emplace_back(
        "This device is a CPU running a software driver: its times are not a GPU's.");
  }
  if (!report.tool.limitation.empty()) lines.push_back(report.tool.limitation);
  if (report.tuning) {
    lines.push_back(
        fmt::format("The tuning file {} chose the variant of {}.", *report.tuning,
                    count_of(std::ranges::count(report.results, true, &Result::tuned), "case")));
  }
  if (report.stored_profile) {
    lines.push_back(fmt::format("The device's stored profile {} chose the default kernels.",
                                *report.stored_profile));
  }
  if (report.notes) lines.insert(lines.end(), report.notes->begin(), report.notes->end());
  if (report.shard) {
    lines.push_back(
        fmt::format("This is shard {} of {}.", report.shard->index, report.shard->count));
  }
  if (!report.complete) lines.emplace_back("The run is incomplete: some cases did not run.");
  return lines;
}

std::vector<std::string> summary_lines(const Report& report) {
  std::vector<std::string> lines = total_lines(report);
  std::ranges::move(caveats(report), std::back_inserter(lines));
  std::ranges::move(guests_that_never_ran(report.results), std::back_inserter(lines));
  lines.push_back(fmt::format("{}: {}", count_of(report.results.size(), "case"),
                              StatusCounts(report.results).text()));
  return lines;
}

}  // namespace onegpu::app
