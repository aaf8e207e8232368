#include "report/model_totals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <utility>

#include "report/report.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

using Layers = std::vector<const Result*>;

/// Cold where it can be, since a model's other layers push this one's weights out of the caches.
double time_of(const Result* layer) {
  const Timing& timing = *layer->timing;
  return static_cast<double>(layer->count) * timing.cold_us.value_or(timing.median_us);
}

bool has_cold_time(const Result* layer) {
  return layer->timing->cold_us || layer->timing->cache == "cold";
}

/// A row of a list that could not be read as a case.
bool has_no_case(const Result& result) { return result.problem.empty(); }

bool is_tagged_model(const Result* layer) { return std::ranges::count(layer->tags, "model") > 0; }

/// Whether each type does the same work, as after --dtype f32,f16. If not, they are one model's.
bool types_are_alternatives(const Layers& layers) {
  std::map<std::string, double> work;
  for (const Result* layer : layers) {
    work[element_type(*layer)] += static_cast<double>(layer->count) * layer->flops;
  }
  return std::ranges::all_of(work,
                             [&](const auto& type) { return type.second == work.begin()->second; });
}

/// By label. Rows that are no case have no type or mode, and so are in none.
std::map<std::string, Layers> models_of(std::span<const Result> results) {
  std::map<std::string, Layers> untyped;
  for (const Result& result : results) {
    if (!has_no_case(result)) untyped[model_label(result, "")].push_back(&result);
  }
  std::map<std::string, Layers> models;
  for (auto& [label, layers] : untyped) {
    if (is_tagged_model(layers.front()) && !types_are_alternatives(layers)) {
      models[label] = std::move(layers);
    } else {
      for (const Result* layer : layers) models[model_label(*layer)].push_back(layer);
    }
  }
  return models;
}

void add_costliest(Layers timed, double total_us, std::vector<std::string>& lines) {
  constexpr std::size_t most_shown = 5;
  if (timed.size() < 2 || total_us <= 0) return;
  // Equal times keep the order of the report.
  std::ranges::sort(timed, {},
                    [](const Result* layer) { return std::pair(-time_of(layer), layer); });
  timed.resize(std::min(timed.size(), most_shown));
  lines.emplace_back("Its costliest layers:");
  for (const Result* layer : timed) {
    const std::string name = layer->name.empty() ? "" : fmt::format("{:.40}, ", layer->name);
    lines.push_back(fmt::format("  {:.0f}%, {} for {}: {}{}", 100 * time_of(layer) / total_us,
                                duration(time_of(layer)), count_of(layer->count, "call"), name,
                                layer->id));
  }
}

}  // namespace

std::vector<std::string> model_totals(std::span<const Result> results) {
  std::map<std::pair<std::string, std::vector<std::string>>, std::size_t> rows_without_a_case;
  for (const Result& result : results) {
    if (has_no_case(result)) ++rows_without_a_case[{result.suite, result.tags}];
  }
  std::vector<std::string> lines;
  for (auto& [label, layers] : models_of(results)) {
    const auto is_counted = [](const Result* layer) {
      return layer->count != 1 || is_tagged_model(layer);
    };
    if (std::ranges::none_of(layers, is_counted)) continue;
    std::size_t untimed = rows_without_a_case[{layers.front()->suite, layers.front()->tags}];
    untimed += std::erase_if(layers, [](const Result* layer) { return !has_speed(*layer); });
    if (layers.empty()) continue;
    double total_us = 0;
    std::uint64_t calls = 0;
    for (const Result* layer : layers) {
      total_us += time_of(layer);
      calls += layer->count;
    }
    lines.push_back(fmt::format("Model total ({}): {} for {}", label, duration(total_us),
                                count_of(calls, "call")));
    if (untimed > 0) {
      lines.back() += fmt::format(", not counting {} with no time", count_of(untimed, "case"));
    }
    lines.back() += std::ranges::all_of(layers, has_cold_time)
                        ? ", with cold caches"
                        : ", with hot caches, which flatter it";
    add_costliest(layers, total_us, lines);
  }
  return lines;
}

}  // namespace onegpu::app
