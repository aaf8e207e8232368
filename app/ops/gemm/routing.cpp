#include "ops/gemm/routing.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <utility>
#include <vector>

#include "ops/random.hpp"

namespace onegpu::app {
namespace {

/// The experts of one token, each by its rank in popularity.
std::vector<std::uint64_t> ranks_of(std::uint64_t token, const GemmProblem& p, Routing routing) {
  const std::uint64_t used = p.experts_used;
  std::uint64_t popular = *p.experts;
  if (routing == Routing::skewed) popular = std::max(used, popular * 3 / 4);
  if (routing == Routing::same) popular = used;
  const std::uint64_t key = random_bits(random_key(0, "routing"), token);
  std::vector<std::uint64_t> ranks;
  std::set<std::uint64_t> taken;
  while (ranks.size() < used) {
    double place = static_cast<double>(random_bits(key, ranks.size()) >> 40) * 0x1p-24;
    if (routing == Routing::skewed) place = place * place * place * place;
    // It counts among the ranks that the token does not have yet.
    auto rank = static_cast<std::uint64_t>(place * static_cast<double>(popular - ranks.size()));
    for (const std::uint64_t earlier : taken) rank += earlier <= rank ? 1 : 0;
    taken.insert(rank);
    ranks.push_back(rank);
  }
  return ranks;
}

}  // namespace

Array generate_ids(const GemmProblem& problem, Routing routing, std::uint64_t key) {
  std::vector<std::uint32_t> by_rank(*problem.experts);
  std::iota(by_rank.begin(), by_rank.end(), 0);
  for (std::uint64_t i = 1; i < by_rank.size(); ++i) {
    std::swap(by_rank[i], by_rank[random_bits(key, i) % (i + 1)]);
  }
  Array ids(DType::s32, {problem.m, problem.experts_used});
  for (std::uint64_t token = 0, slot = 0; token < problem.m; ++token) {
    for (const std::uint64_t rank : ranks_of(token, problem, routing)) {
      ids.set_bits(slot++, by_rank[rank]);
    }
  }
  return ids;
}

void repeat_experts(const GemmProblem& problem, Array& ids) {
  const std::uint64_t used = problem.experts_used;
  // Two tokens get the same experts, and then trade one.
  for (std::uint64_t first = 0; first + 2 * used <= ids.size(); first += 2 * used) {
    for (std::uint64_t i = first; i < first + used; ++i) ids.set_bits(i + used, ids.bits(i));
    ids.set_bits(first + used, ids.bits(first + used - 1));
    ids.set_bits(first + used - 1, ids.bits(first));
  }
}

std::uint64_t experts_hit(const GemmProblem& problem) {
  // Listing a case must not take long, and more rows than this hit next to no further expert.
  constexpr std::uint64_t most_rows = 1U << 16;
  const std::uint64_t used = problem.experts_used;
  if (used == problem.experts || used > most_rows) return *problem.experts;
  std::set<std::uint64_t> hit;
  for (std::uint64_t token = 0; token < std::min(problem.m, most_rows / used); ++token) {
    for (const std::uint64_t rank : ranks_of(token, problem, problem.routing)) hit.insert(rank);
    if (hit.size() == problem.experts) break;
  }
  return hit.size();
}

}  // namespace onegpu::app
