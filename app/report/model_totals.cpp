#include "report/model_totals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "report/summary.hpp"

namespace onegpu::app {
namespace {

std::string role_of(const Layer& layer) {
  if (!layer.use.role.empty()) return layer.use.role;
  const Result& result = *layer.result;
  if (std::ranges::count(result.problem, "experts", &FieldValues::value_type::first) > 0) {
    return "experts";
  }
  if (result.op == "gemm") return "products";
  return result.op == "conv" ? "convolutions" : result.op;
}

/// A row that is no case and has no name is called by its text.
std::string name_of(const Layer& layer) {
  if (!layer.use.name.empty()) return layer.use.name;
  const std::string prefix = layer.result->op + "/unsupported/";
  return layer.result->id.substr(layer.result->id.starts_with(prefix) ? prefix.size() : 0);
}

/// From a tag such as "tokens=512"; 0 without one.
double tokens_of(const Model& model) {
  constexpr std::string_view key = "tokens=";
  const auto tag = std::ranges::find_if(model.tags, [&](auto& t) { return t.starts_with(key); });
  if (tag == model.tags.end()) return 0;
  return static_cast<double>(std::strtoull(&(*tag)[key.size()], nullptr, 10));
}

/// A tag selects whole models, since all layers of one have the same tags.
bool selects_layers(const std::vector<std::string>& arguments) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool follows_flag = i > 0 && arguments[i - 1] == "--select";
    const std::string word = (follows_flag ? "--select=" : "") + arguments[i];
    if (word.starts_with("--select=") && !word.starts_with("--select=tag:")) return true;
  }
  return false;
}

ModelMemory memory_of(const Model& model, const DeviceRecord& device) {
  ModelMemory memory;
  for (const Layer& layer : model.layers) {
    const auto& [result, use] = layer;
    (role_of(layer) == "attention" ? memory.cache_bytes : memory.weight_bytes) +=
        static_cast<double>(use.count) * use.stored_share.value_or(1) *
        result->held_bytes.value_or(0);
  }
  const auto heap = device.limits.find("memory_bytes");
  const std::optional<Guest>& guest = model.layers.front().result->guest;
  // A back end chooses its own device.
  if (heap == device.limits.end() || (guest && guest->name.starts_with("backend="))) return memory;
  memory.device_bytes = heap->second;
  memory.fits = memory.weight_bytes + memory.cache_bytes <= static_cast<double>(heap->second);
  return memory;
}

void leave_out(const Layer& layer, ModelTotal& total, std::map<std::string, std::size_t>& places) {
  const auto [place, is_new] = places.try_emplace(name_of(layer), total.left_out.size());
  if (is_new) total.left_out.push_back({place->first});
  total.left_out[place->second].count += layer.use.count;
  ++total.untimed_cases;
}

ModelTotal total_of(const Model& model) {
  ModelTotal total{model};
  std::map<std::string, double> role_times;
  std::set<std::string, std::greater<>> cold_methods;
  std::map<std::string, std::size_t> left_out_places;
  for (const Layer& layer : model.layers) {
    if (!has_speed(*layer.result)) {
      leave_out(layer, total, left_out_places);
      continue;
    }
    total.time_us += time_of(layer);
    total.calls += layer.use.count;
    role_times[role_of(layer)] += time_of(layer);
    cold_methods.insert(cold_method(*layer.result->timing));
    if (const auto share = layer.use.recorded_share) {
      total.covered_share = std::min(total.covered_share.value_or(0) + *share, 1.0);
    }
  }
  for (const Layer& row : model.refused) leave_out(row, total, left_out_places);
  if (!cold_methods.contains("")) {
    total.cold_method = fmt::to_string(fmt::join(cold_methods, " and "));
  }
  for (const auto& [role, us] : role_times) total.roles.push_back({role, us, us / total.time_us});
  std::ranges::sort(total.roles, {},
                    [](const RoleShare& role) { return std::pair(-role.time_us, role.name); });
  return total;
}

}  // namespace

double time_of(const Layer& layer) {
  const Timing& timing = *layer.result->timing;
  return static_cast<double>(layer.use.count) * timing.cold_us.value_or(timing.median_us);
}

std::vector<ModelTotal> model_totals(const Report& report) {
  if (std::ranges::none_of(report.results, has_speed)) return {};
  std::vector<const Result*> results;
  for (const Result& result : report.results) results.push_back(&result);
  std::vector<ModelTotal> totals;
  for (const Model& model : models_of(results)) {
    ModelTotal total = total_of(model);
    if (!(total.time_us > 0)) continue;
    total.partial = !report.complete || report.shard || selects_layers(report.arguments);
    if (const double tokens = tokens_of(model); tokens > 0 && !total.partial) {
      total.tokens_per_second = 1e6 * tokens / total.time_us;
      // In one step of a language model, each call has weights or a cache of its own.
      const auto is_sized = [](const Layer& layer) { return layer.result->held_bytes.has_value(); };
      if (std::ranges::all_of(model.layers, is_sized)) {
        total.memory = memory_of(model, report.device);
      }
    }
    totals.push_back(std::move(total));
  }
  return totals;
}

}  // namespace onegpu::app
