#include "suite/layer_uses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "model/layers.hpp"
#include "model/values.hpp"

namespace onegpu::app {
namespace {

/// A suite's numbers are read as f32, and a converted one must read back the same.
double as_in_a_suite(double value) {
  return as_printed(static_cast<float>(std::min<double>(value, std::numeric_limits<float>::max())));
}

void add_name(std::string& names, const std::string& name) {
  constexpr std::size_t longest = 200;
  const auto listed = [](std::string_view text) { return fmt::format(" + {} + ", text); };
  if (names.empty()) {
    names = name;
  } else if (!name.empty() && !names.ends_with(" + ...") &&
             listed(names).find(listed(name)) == std::string::npos) {
    names += " + " + (names.size() < longest ? name : "...");
  }
}

/// For a Case or a LayerUse.
template <typename Labels>
void add_calls(Labels& kept, const Labels& repeat) {
  add_name(kept.name, repeat.name);
  kept.count += std::min(repeat.count, std::numeric_limits<std::uint64_t>::max() - kept.count);
  if (repeat.recorded_share) {
    kept.recorded_share = as_in_a_suite(kept.recorded_share.value_or(0) + *repeat.recorded_share);
  }
}

void add_use(std::vector<LayerUse>& uses, const LayerUse& use) {
  // A total's layers come together. A use that is listed twice still adds up.
  constexpr std::size_t most_searched = 16;
  const auto recent = std::span(uses).last(std::min(uses.size(), most_searched));
  const auto alike = std::ranges::find_if(recent, [&](const LayerUse& other) {
    return other.suite == use.suite && other.tags == use.tags && other.role == use.role &&
           other.stored_share == use.stored_share;
  });
  if (alike == recent.end()) return uses.push_back(use);
  add_calls(*alike, use);
}

std::optional<double> mean_recorded_us(const Case& one, const Case& other) {
  if (!one.recorded_us || !other.recorded_us) {
    return one.recorded_us ? one.recorded_us : other.recorded_us;
  }
  const auto calls = static_cast<double>(other.count);
  const double weight = calls / (static_cast<double>(one.count) + calls);
  return as_in_a_suite(std::lerp(*one.recorded_us, *other.recorded_us, weight));
}

}  // namespace

void absorb(Case& kept, const Case& repeat) {
  constexpr std::size_t most_tags = 100;
  if (kept.uses.empty()) kept.uses = uses_of(kept);
  for (const LayerUse& use : uses_of(repeat)) add_use(kept.uses, use);
  if (kept.uses.size() == 1) kept.uses.clear();
  kept.recorded_us = mean_recorded_us(kept, repeat);
  add_calls(kept, repeat);
  for (const std::string& tag : repeat.tags) {
    if (kept.tags.size() < most_tags && std::ranges::find(kept.tags, tag) == kept.tags.end()) {
      kept.tags.push_back(tag);
    }
  }
  if (repeat.threshold && (!kept.threshold || *repeat.threshold < *kept.threshold)) {
    kept.threshold = repeat.threshold;
  }
  if (kept.note.empty()) kept.note = repeat.note;
}

std::vector<Case> case_for_each_use(const Case& merged) {
  Case one = merged;
  one.uses.clear();
  std::vector<Case> cases;
  for (const LayerUse& use : uses_of(merged)) {
    one.name = use.name;
    one.suite = use.suite;
    one.tags = use.tags;
    one.role = use.role;
    one.count = use.count;
    one.recorded_share = use.recorded_share;
    one.stored_share = use.stored_share;
    cases.push_back(one);
  }
  return cases;
}

}  // namespace onegpu::app
