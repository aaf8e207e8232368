#include "gate/totals.hpp"

#include <unordered_map>

#include "report/models.hpp"

namespace onegpu::app {

std::vector<ComparedTotal> compared_totals(std::span<const ResultPair> pairs) {
  std::vector<const Result*> newest;
  std::unordered_map<const Result*, ResultPair> pair_of;
  for (const ResultPair& pair : pairs) {
    pair_of[newest.emplace_back(pair.next ? pair.next : pair.base)] = pair;
  }
  std::vector<ComparedTotal> totals;
  for (const Model& model : models_of(newest)) {
    ComparedTotal total{model.label()};
    for (const auto& [result, use] : model.layers) {
      const ResultPair& pair = pair_of.at(result);
      if (!has_ratio(pair)) {
        ++total.left_out;
        continue;
      }
      total.base_us += static_cast<double>(use.count) * pair.base->timing->median_us;
      total.new_us += static_cast<double>(use.count) * pair.next->timing->median_us;
      total.calls += use.count;
    }
    if (total.calls > 0) totals.push_back(total);
  }
  return totals;
}

}  // namespace onegpu::app
