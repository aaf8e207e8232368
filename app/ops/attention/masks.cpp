#include "ops/attention/masks.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "onegpu/detail/parallel.hpp"
#include "ops/attention/tensors.hpp"
#include "ops/random.hpp"

namespace onegpu::app::attention {
namespace {

constexpr float hidden = -std::numeric_limits<float>::infinity();

/// A multiple of 1/64 in [-1, 1), which every type holds.
float small_value(std::uint64_t bits) { return static_cast<float>(bits % 128) / 64 - 1; }

class MaskDesign {
 public:
  MaskDesign(const AttentionProblem& p, PassRun run, std::uint64_t key)
      : p_(p),
        run_(run),
        key_(key),
        tile_keys_(std::clamp<std::uint64_t>(std::bit_floor(p.keys / 8), 1, 512)),
        tile_queries_(std::clamp<std::uint64_t>(std::bit_floor(p.queries / 2), 1, 128)) {}

  [[nodiscard]] float at(std::uint64_t query, std::uint64_t key) const {
    const std::uint64_t bits = random_bits(key_, query * p_.keys + key);
    switch (run_.pass) {
      case Pass::values:
      case Pass::fresh:
        return as_in_an_engine(query, key, bits);
      case Pass::counts:
        return for_counts(query, key, bits);
      case Pass::sums:
      case Pass::scores:
        return 0;
      default:
        return is_in_a_hole(query, key, bits) ? hidden : 2 * small_value(bits);
    }
  }

 private:
  /// The hidden tiles do not depend on the seed, so neither does the time.
  [[nodiscard]] float as_in_an_engine(std::uint64_t query, std::uint64_t key,
                                      std::uint64_t bits) const {
    if (!p_.causal) return diagonal_of(query, key) % 8 == 5 ? hidden : small_value(bits);
    const KeyRange reach = keys_in_reach(p_, query);
    if (!reach.contains(key)) return hidden;
    constexpr std::uint64_t farthest_in_f16 = 32768;
    if (p_.alibi == 0 || key + 1 == reach.end) return 0;
    return -static_cast<float>(std::min(reach.end - 1 - key, farthest_in_f16));
  }

  [[nodiscard]] float for_counts(std::uint64_t query, std::uint64_t key, std::uint64_t bits) const {
    const std::uint64_t turn = p_.queries - 1 - query + run_.round;
    if (turn == 0) return 0;
    return turn % 37 == 2 || is_in_a_hole(query, key, bits) ? hidden : 0;
  }

  /// A quarter of the tiles, among them the first of the last queries, and a few single keys.
  [[nodiscard]] bool is_in_a_hole(std::uint64_t query, std::uint64_t key,
                                  std::uint64_t bits) const {
    const bool in_tile = diagonal_of(query, key) % 4 == diagonal_of(p_.queries - 1, 0) % 4;
    return (in_tile && p_.keys > 1) || (bits >> 8) % std::max<std::uint64_t>(8, p_.keys / 16) == 0;
  }

  [[nodiscard]] std::uint64_t diagonal_of(std::uint64_t query, std::uint64_t key) const {
    return key / tile_keys_ + 3 * (query / tile_queries_);
  }

  const AttentionProblem& p_;
  PassRun run_;
  std::uint64_t key_;
  std::uint64_t tile_keys_, tile_queries_;
};

}  // namespace

Tensor mask_tensor(const AttentionProblem& p) {
  return {.name = "mask",
          .element = p.dtype_mask,
          .shape = {p.queries, p.keys},
          .layout = Layout::dense(p.queries * p.keys, 0),
          .movable = false};
}

Array generate_mask(const AttentionProblem& p, PassRun run, std::uint64_t key) {
  const MaskDesign design(p, run, key);
  Array mask(p.dtype_mask, mask_tensor(p).shape);
  parallel_ranges(mask.size(), 1U << 16, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t i = begin; i < end; ++i) mask.set(i, design.at(i / p.keys, i % p.keys));
  });
  return mask;
}

std::uint64_t mask_rounds(const AttentionProblem& p) {
  return p.mask && p.queries < 3 ? 4 - p.queries : 1;
}

}  // namespace onegpu::app::attention
