#include "gate/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "model/text.hpp"
#include "report/summary.hpp"

namespace onegpu::app {
namespace {

constexpr std::array<Aspect, 5> aspects_of_timing{{
    {"fill", [](const Result& r) { return r.fill; }},
    {"timing method", [](const Result& r) { return r.timing ? r.timing->method : ""; }},
    {"cache policy", [](const Result& r) { return r.timing ? r.timing->cache : ""; }},
    {"method of cold times",
     [](const Result& r) {
       return r.timing && r.timing->cache == "cold" ? cold_method(*r.timing) : "";
     }},
    {"timed work", timed_work},
}};

constexpr std::array<Aspect, 4> other_aspects{{
    {"seed", [](const Result& r) { return std::to_string(r.seed); }},
    {"input digest",
     [](const Result& r) { return r.verification ? r.verification->input_digest : ""; }},
    {"check", [](const Result& r) { return r.verification ? r.verification->method : ""; }},
    {"variant", [](const Result& r) { return r.variant; }},
}};

void note_aspect(std::vector<std::string>& notes, const Aspect& aspect,
                 std::span<const ResultPair> pairs) {
  std::size_t count = 0;
  std::string example;
  for (const auto& [base, next] : pairs) {
    if (base == nullptr || next == nullptr) continue;
    const std::string before = aspect.of(*base);
    const std::string after = aspect.of(*next);
    if (before.empty() || after.empty() || before == after) continue;
    if (count++ == 0) example = fmt::format("{} against {}", before, after);
  }
  if (count == 0) return;
  notes.push_back(fmt::format("The {} differs in {} ({}{}).", aspect.name, count_of(count, "case"),
                              count > 1 ? "first: " : "", example));
}

bool same_device(const Report& base, const Report& next) {
  return base.device.name == next.device.name && base.device.type == next.device.type;
}

bool same_tool(const Report& base, const Report& next) {
  return base.tool.name.empty() || next.tool.name.empty() || base.tool.name == next.tool.name;
}

}  // namespace

std::span<const Aspect> timing_aspects() { return aspects_of_timing; }

bool same_setup(const Report& base, const Report& next) {
  return same_device(base, next) && same_tool(base, next);
}

std::string setup_difference(const Report& base, const Report& next) {
  // The names are quoted, since they may differ in nothing that shows.
  const auto named = [](const DeviceRecord& device) {
    return fmt::format("\"{}\", {}", device.name, device.type);
  };
  return same_device(base, next)
             ? fmt::format("tools differ ({} against {})", base.tool.name, next.tool.name)
             : fmt::format("devices differ ({}, against {})", named(base.device),
                           named(next.device));
}

bool same_clock(const Timing& one, const Timing& other) {
  return one.method.empty() || other.method.empty() || one.method == other.method;
}

std::vector<std::string> differences(const Report& base, const Report& next,
                                     std::span<const ResultPair> pairs) {
  std::vector<std::string> notes;
  if (!same_setup(base, next)) {
    notes.push_back(fmt::format("The {}: times are ratios, and only correctness is gated.",
                                setup_difference(base, next)));
  }
  if (base.device.driver != next.device.driver) {
    notes.push_back(
        fmt::format("The driver differs ({} against {}).", base.device.driver, next.device.driver));
  }
  for (const Aspect& aspect : aspects_of_timing) note_aspect(notes, aspect, pairs);
  for (const Aspect& aspect : other_aspects) note_aspect(notes, aspect, pairs);

  const std::vector<std::string> of_base = caveats(base);
  const std::vector<std::string> of_next = caveats(next);
  for (const std::string& caveat : of_base) {
    notes.push_back((std::ranges::count(of_next, caveat) > 0 ? "Both: " : "Base: ") + caveat);
  }
  for (const std::string& caveat : of_next) {
    if (std::ranges::count(of_base, caveat) == 0) notes.push_back("New: " + caveat);
  }
  return notes;
}

}  // namespace onegpu::app
