#include "report/models.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "model/layers.hpp"
#include "report/report.hpp"

namespace onegpu::app {
namespace {

using Words = std::vector<std::string>;

/// A list of values for one of these, as in --dtype-b q4_0,q8_0, runs a model once with each.
constexpr auto swept_fields = std::to_array<std::string_view>(
    {"dtype", "pixel", "dtype_a", "dtype_b", "dtype_c", "dtype_x", "dtype_w", "dtype_y", "dtype_q",
     "dtype_k", "dtype_v", "dtype_o", "narrow_to", "accumulate", "layout", "routing"});

bool is_refused_row(const Result& result) {
  return result.problem.empty() && result.status == Status::unsupported;
}

Words kernel_words(const Result& result) {
  Words words{std::string(name(result.mode))};
  if (result.variant_forced) words.push_back(result.variant);
  if (result.guest) words.push_back(result.guest->name);
  if (!result.matrix_units) words.emplace_back("no tensor cores");
  if (result.portable) words.emplace_back("portable");
  if (result.prepared) words.emplace_back("prepared");
  return words;
}

/// The layers of each value of the field. Those that lack the field are under "".
std::map<std::string, std::vector<Layer>> by_value(const Model& model, std::string_view field) {
  std::map<std::string, std::vector<Layer>> groups;
  for (const Layer& layer : model.layers) {
    groups[problem_word(*layer.result, field)].push_back(layer);
  }
  return groups;
}

/// Whether each group has the same layers. If not, they are the parts of one model.
bool are_alternatives(const std::map<std::string, std::vector<Layer>>& groups) {
  std::set<std::map<std::pair<std::string, double>, double>> distinct;
  for (const auto& [value, layers] : groups) {
    std::map<std::pair<std::string, double>, double> calls;
    for (const auto& [result, use] : layers) {
      calls[{use.name, result->flops}] += static_cast<double>(use.count);
    }
    distinct.insert(std::move(calls));
  }
  return distinct.size() == 1;
}

/// A suite's types are always alternatives. A model's file may mix them.
std::vector<Model> split_by(const Model& model, std::string_view field) {
  const bool is_main_type = field == "dtype" || field == "pixel";
  auto groups = by_value(model, field);
  const auto shared = groups.extract("");
  const bool splits = (is_main_type && !is_tagged_model(model.layers.front().use)) ||
                      ((is_main_type || groups.size() > 1) && are_alternatives(groups));
  if (groups.empty() || !splits) return {model};
  std::vector<Model> alternatives;
  for (auto& [value, layers] : groups) {
    Model& one = alternatives.emplace_back(
        Model{model.suite, model.tags, model.how, std::move(layers), model.refused});
    one.how.push_back(is_main_type ? value : fmt::format("{}={}", field, value));
    if (shared) std::ranges::copy(shared.mapped(), std::back_inserter(one.layers));
  }
  return alternatives;
}

std::vector<Model> alternatives_of(const Model& whole) {
  std::vector<Model> models{whole};
  for (const std::string_view field : swept_fields) {
    for (const Model& model : std::exchange(models, {})) {
      std::ranges::move(split_by(model, field), std::back_inserter(models));
    }
  }
  return models;
}

bool has_a_total(const Model& model) {
  return std::ranges::any_of(model.layers, makes_a_model, &Layer::use);
}

}  // namespace

std::string Model::label() const {
  Words words = tags;
  if (!suite.empty()) words.insert(words.begin(), suite);
  words.insert(words.end(), how.begin(), how.end());
  return fmt::to_string(fmt::join(words, ", "));
}

std::vector<Model> models_of(std::span<const Result* const> results) {
  std::vector<Model> groups;
  std::map<std::tuple<std::string, Words, Words>, std::size_t> position;
  std::map<std::pair<std::string, Words>, std::vector<Layer>> refused;
  for (const Result* result : results) {
    for (const LayerUse& use : uses_of(*result)) {
      if (is_refused_row(*result)) {
        refused[{use.suite, use.tags}].push_back({result, use});
        continue;
      }
      const auto [found, is_new] =
          position.try_emplace({use.suite, use.tags, kernel_words(*result)}, groups.size());
      if (is_new) groups.push_back({use.suite, use.tags});
      groups[found->second].layers.push_back({result, use});
    }
  }
  std::vector<Model> models;
  for (Model& group : groups) {
    if (!has_a_total(group)) continue;
    group.refused = refused[{group.suite, group.tags}];
    for (Model& model : alternatives_of(group)) {
      std::ranges::move(kernel_words(*model.layers.front().result), std::back_inserter(model.how));
      if (has_a_total(model)) models.push_back(std::move(model));
    }
  }
  return models;
}

}  // namespace onegpu::app
