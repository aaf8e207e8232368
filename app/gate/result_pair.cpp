#include "gate/result_pair.hpp"

#include <string_view>
#include <unordered_map>

namespace onegpu::app {

bool ran(const Result* result) {
  return result != nullptr && result->status != Status::planned &&
         result->status != Status::unsupported;
}

std::vector<ResultPair> pair_up(const Report& base, const Report& next, bool subset) {
  std::unordered_map<std::string_view, const Result*> unmatched;
  for (const Result& result : base.results) unmatched[result.id] = &result;
  std::vector<ResultPair> pairs;
  for (const Result& result : next.results) {
    const auto node = unmatched.extract(result.id);
    pairs.push_back({node ? node.mapped() : nullptr, &result});
  }
  for (const Result& result : base.results) {
    if (!subset && unmatched.contains(result.id)) pairs.push_back({&result, nullptr});
  }
  return pairs;
}

bool both_timed(const ResultPair& pair) {
  return pair.base && pair.next && has_speed(*pair.base) && has_speed(*pair.next);
}

}  // namespace onegpu::app
