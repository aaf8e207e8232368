#include "page/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "gate/differences.hpp"
#include "model/text.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

/// Two runs on one device differ by about this much.
constexpr double tie = 1.02;

/// A device's speed over that of its closest rival.
struct Lead {
  std::size_t device = 0, rival = 0;
  double speedup = 0;
  std::size_t cases = 0;
};

std::optional<Lead> lead_of(const Overview& overview, std::size_t device) {
  std::optional<Lead> least;
  for (std::size_t rival = 0; rival < overview.devices.size(); ++rival) {
    const MeanSpeedup mean = overview.mean_speedup(device, rival);
    if (rival == device || !mean.value) continue;
    if (!least || *mean.value < least->speedup)
      least = Lead{device, rival, *mean.value, mean.cases};
  }
  return least;
}

/// As in "(1) hot, (2) cold". Empty if all devices that timed the case agree.
std::string disagreement(const OverviewCase& row, const Aspect& aspect) {
  std::set<std::string> distinct;
  std::vector<std::string> parts;
  for (std::size_t device = 0; device < row.cells.size(); ++device) {
    const std::string value = row.cells[device].timed() ? aspect.of(*row.cells[device].result) : "";
    if (value.empty()) continue;
    distinct.insert(value);
    parts.push_back(fmt::format("({}) {}", device + 1, value));
  }
  return distinct.size() > 1 ? fmt::format("{}", fmt::join(parts, ", ")) : "";
}

bool are_runs_of_one_device(const Overview& overview) {
  const Report& first = *overview.devices.front().report;
  return overview.devices.size() > 2 && std::ranges::all_of(overview.devices, [&](auto& device) {
           return same_setup(first, *device.report);
         });
}

/// The cases in which some device's result passes the test.
std::size_t cases_with(const Overview& overview, bool (*test)(const OverviewCell&)) {
  const auto has_one = [&](const OverviewCase& row) {
    return std::ranges::any_of(row.cells, test);
  };
  return static_cast<std::size_t>(std::ranges::count_if(overview.cases, has_one));
}

}  // namespace

Cell correctness_of(const Overview& overview) {
  const std::size_t failed = cases_with(overview, [](const OverviewCell& cell) {
    return cell.result != nullptr && is_failure(*cell.result);
  });
  const std::size_t differing = cases_with(overview, [](const OverviewCell& cell) {
    return cell.agreement == DigestAgreement::differ && !is_failure(*cell.result);
  });
  std::size_t passed = 0;
  std::size_t unverified = 0;
  std::size_t results = 0;
  for (const OverviewDevice& device : overview.devices) {
    const StatusCounts counts(device.report->results);
    passed += counts[Status::passed];
    unverified += counts[Status::unverified];
    results += device.report->results.size();
  }

  std::vector<std::string> faults;
  if (failed > 0) faults.push_back(count_of(failed, "case") + " failed");
  if (differing > 0)
    faults.push_back("the bits differ between devices in " + count_of(differing, "case"));
  if (!faults.empty()) {
    return {fmt::format("Not all results are correct: {}.", fmt::join(faults, ", and ")),
            Tone::bad};
  }
  if (passed + unverified == 0)
    return {"No case ran, so none is known to be correct.", Tone::doubtful};
  if (unverified > 0) {
    return {
        fmt::format("Not all results are known to be correct: {} passed, and {} went unchecked.",
                    passed, unverified),
        Tone::doubtful};
  }
  const auto is_complete = [](const OverviewDevice& device) { return device.report->complete; };
  if (!std::ranges::all_of(overview.devices, is_complete)) {
    return {
        fmt::format("All results so far are correct ({} passed), but a run is incomplete.", passed),
        Tone::doubtful};
  }
  const std::string rest =
      results > passed ? fmt::format(", and {} did not run", results - passed) : "";
  return {fmt::format("All results are correct: {} passed{}.", passed, rest), Tone::good};
}

std::string fastest_device_text(const Overview& overview) {
  if (overview.devices.size() < 2) return {};
  std::optional<Lead> best;
  for (std::size_t device = 0; device < overview.devices.size(); ++device) {
    const std::optional<Lead> lead = lead_of(overview, device);
    if (lead && (!best || lead->speedup > best->speedup)) best = lead;
  }
  if (!best) return "No device can be called fastest: no two of them timed the same case alike.";
  if (best->speedup < 1 / tie) return "No device is faster than each of the others.";

  const auto named = [&](std::size_t device) {
    return fmt::format("({}) {}", device + 1, overview.devices[device].label);
  };
  const std::string basis =
      fmt::format("over the {} that both timed", count_of(best->cases, "case"));
  std::string text =
      best->speedup < tie
          ? fmt::format("{} and {} are fastest, within 2% of each other {}.", named(best->device),
                        named(best->rival), basis)
          : fmt::format("{} is fastest: {} times as fast as the next, {}, {}.", named(best->device),
                        figure(best->speedup), named(best->rival), basis);
  if (const std::size_t failed = overview.devices[best->device].failed; failed > 0) {
    text += fmt::format(" But ({}) failed {}.", best->device + 1, count_of(failed, "case"));
  }
  return text;
}

std::vector<std::string> timing_warnings(const OverviewCase& row) {
  std::vector<std::string> warnings;
  for (const Aspect& aspect : timing_aspects()) {
    const std::string text = disagreement(row, aspect);
    if (!text.empty()) warnings.push_back(fmt::format("{}: {}", aspect.name, text));
  }
  return warnings;
}

std::vector<std::string> overview_warnings(const Overview& overview) {
  std::vector<std::string> warnings;
  for (const Aspect& aspect : timing_aspects()) {
    std::size_t count = 0;
    std::string example;
    for (const OverviewCase& row : overview.cases) {
      const std::string text = disagreement(row, aspect);
      if (!text.empty() && count++ == 0) example = text;
    }
    if (count == 0) continue;
    warnings.push_back(fmt::format("Not timed alike: the {} differs in {}, as in {}.", aspect.name,
                                   count_of(count, "case"), example));
  }
  if (are_runs_of_one_device(overview)) {
    warnings.emplace_back(
        "These reports name one device. To see it over time, use onegpu-bench history.");
  }
  return warnings;
}

}  // namespace onegpu::app
