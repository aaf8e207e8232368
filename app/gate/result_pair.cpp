#include "gate/result_pair.hpp"

#include <string_view>
#include <unordered_map>

#include "report/summary.hpp"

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

bool has_ratio(const ResultPair& pair) {
  return both_timed(pair) && cache_policy(*pair.base->timing) == cache_policy(*pair.next->timing);
}

bool has_digests(const Result& result) {
  return result.mode == Mode::deterministic && result.verification &&
         !result.verification->digest.empty() && !result.verification->input_digest.empty();
}

bool vouches_for_digest(const Result& result) {
  return result.status == Status::passed && has_digests(result);
}

bool same_inputs(const Result& one, const Result& other) {
  return one.verification->input_digest == other.verification->input_digest;
}

}  // namespace onegpu::app
