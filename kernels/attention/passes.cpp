#include "attention/passes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

// These two keep the scratch in proportion to the output, however many keys there are.
constexpr std::uint64_t most_slices = 256;
constexpr std::uint64_t most_survey_stretches = 1024;

constexpr std::uint64_t small_pass_threads = 128;
/// A loop that is shorter than so many barriers cannot win back the survey's.
constexpr double surveyed_barriers = 4;

AttentionPass pass_of(const Attention& a, const Tile& tile) {
  const std::uint64_t leading_heads = std::bit_floor(a.heads);
  return {.Q_TYPE = a.type_q(),
          .K_TYPE = a.type_k(),
          .V_TYPE = a.type_v(),
          .O_TYPE = a.dtype_o,
          .MASK_TYPE = a.dtype_mask,
          .HEAD_DIM = a.head_dim,
          .VALUE_DIM = a.value_dim,
          .K_LINE_BYTES = bytes_of(a.type_k(), a.head_dim),
          .V_LINE_BYTES = bytes_of(a.type_v(), a.value_dim),
          .KV_HEADS = a.kv_heads,
          .GROUP = a.group(),
          .BSHD = a.layout == AttentionLayout::bshd,
          .CAUSAL = a.causal,
          .HAS_MASK = a.mask,
          .HAS_CAP = a.softcap != 0,
          .ALIBI_HEADS = a.alibi != 0 ? leading_heads : 0,
          .HAS_SINKS = a.sinks,
          .TILE_M = tile.m,
          .TILE_N = tile.n,
          .PART_M = tile.part_m,
          .q = Address{q_index},
          .k = Address{k_index},
          .v = Address{v_index},
          .o = Address{o_index},
          .mask = Address{a.mask ? mask_index : q_index},
          .sinks = Address{a.sinks ? sinks_index : q_index},
          .queries = a.queries,
          .keys = a.keys,
          .capacity = a.capacity,
          .all_kv_heads = a.all_kv_heads(),
          .window = a.seen_keys(),
          .scale = *a.scale,
          .cap = a.softcap,
          .inverse_cap = a.softcap != 0 ? 1 / a.softcap : 0,
          .alibi_a_head = a.alibi / static_cast<float>(leading_heads)};
}

/// The passes of one variant, and what they should cost.
class Passes {
 public:
  Passes(Draft& draft, const Attention& attention, const KeyLoop& loop)
      : draft_(draft),
        attention_(attention),
        loop_(loop),
        pass_(pass_of(attention, loop.tile)),
        row_tiles_(divide_up(attention.rows_of_a_kv_head(), loop.tile.m)) {}

  void add() {
    const std::uint64_t slices = chosen_slices();
    const std::uint64_t rounds = divide_up(divide_up(longest_steps(), slices), loop_.most_steps);
    pass_.SLICED = slices > 1;
    pass_.slices = slices;
    draft_.plan().slices = static_cast<std::uint32_t>(slices);
    if (slices > 1 || rounds > 1) pass_.partials = draft_.allocate(partial_bytes(slices));
    if (attention_.mask && loop_cycles(slices) > surveyed_barriers * cost().barrier()) add_survey();
    for (std::uint64_t round = 0; round < rounds; ++round) add_round(slices, round, rounds);
    if (slices > 1) add_merge(slices);
  }

 private:
  [[nodiscard]] const Cost& cost() const { return draft_.cost(); }
  [[nodiscard]] std::uint64_t tiles() const { return attention_.all_kv_heads() * row_tiles_; }
  [[nodiscard]] std::uint64_t all_steps() const { return divide_up(attention_.keys, loop_.tile.n); }
  [[nodiscard]] std::uint64_t value_quads() const { return divide_up(attention_.value_dim, 4); }
  [[nodiscard]] std::uint64_t partial_bytes(std::uint64_t slices) const {
    return attention_.all_rows() * slices * (value_quads() + 1) * 4 * sizeof(float);
  }

  /// Of any tile, at most. A window may start and end within a step.
  [[nodiscard]] std::uint64_t longest_steps() const {
    const std::uint64_t queries =
        std::min(attention_.queries, loop_.tile.m / attention_.group() + 2);
    return std::min(all_steps(), divide_up(attention_.seen_keys() + queries, loop_.tile.n) + 1);
  }

  [[nodiscard]] double mean_steps() const {
    if (!attention_.causal) return real(all_steps());
    const double hidden = real(std::min(attention_.queries, attention_.keys)) / 2 / loop_.tile.n;
    return std::min(real(longest_steps()), real(all_steps()) - hidden + 0.5);
  }

  [[nodiscard]] double loop_cycles(std::uint64_t slices) const {
    const Attention& a = attention_;
    const double workgroups = real(tiles() * slices);
    const double waves = workgroups / (cost().compute_units() * cost().speed().resident);
    // Tiles of unequal length even out only where there are many.
    const double steps = std::max(mean_steps(), real(longest_steps()) / std::max(waves, 1.0));
    const std::uint64_t key_bytes = pass_.K_LINE_BYTES + pass_.V_LINE_BYTES;
    const std::uint64_t row_bytes =
        bytes_of(a.type_q(), a.head_dim) + bytes_of(a.dtype_o, a.value_dim);
    const std::uint64_t read_keys = std::min(a.keys, a.seen_keys() + a.queries);
    const bool is_decoded = is_block(a.type_k()) || is_block(a.type_v()) || a.head_dim % 8 != 0;
    return cost().tiles(
        {.workgroups = workgroups,
         .outputs = real(loop_.tile.m * a.value_dim),
         .steps = std::ceil(steps / real(slices)),
         .step_k = loop_.tile.n *
                   (real(a.head_dim + a.value_dim) + cost().profile().softmax_terms) /
                   real(a.value_dim),
         .gathering = is_decoded ? cost().profile().cache_gathering / loop_.tile.m : 0,
         .bytes = real(a.all_kv_heads() * read_keys * key_bytes + a.all_rows() * row_bytes)},
        cost().speed());
  }

  [[nodiscard]] double merge_cycles(std::uint64_t slices) const {
    return cost().streaming(2 * real(partial_bytes(slices)));
  }

  [[nodiscard]] std::uint64_t chosen_slices() const {
    if (draft_.deterministic()) return 1;
    const std::uint64_t least = loop_.resumes ? 1 : divide_up(longest_steps(), loop_.most_steps);
    require_within("the number of slices of the keys", least, most_slices);
    const std::uint64_t most = std::min(longest_steps(), most_slices);
    if (draft_.wanted_slices() != 0) return std::clamp(draft_.wanted_slices(), least, most);
    const auto cycles = [&](std::uint64_t slices) {
      return loop_cycles(slices) + (slices > 1 ? cost().barrier() + merge_cycles(slices) : 0);
    };
    // Slices serve to fill the compute units, each with a whole number of workgroups.
    std::pair best{cycles(least), least};
    for (const double each_unit : {0.5, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0}) {
      const auto workgroups = static_cast<std::uint64_t>(each_unit * cost().compute_units());
      const std::uint64_t slices = std::clamp(workgroups / tiles(), least, most);
      if (draft_.has_room(partial_bytes(slices))) best = std::min(best, {cycles(slices), slices});
    }
    return best.second;
  }

  void add_survey() {
    const std::uint64_t steps = std::bit_ceil(divide_up(all_steps(), most_survey_stretches));
    const std::uint64_t words = row_tiles_ * divide_up(all_steps(), steps);
    if (!draft_.has_room(words * sizeof(std::uint32_t))) return;
    pass_.MASK_SURVEYED = true;
    pass_.mask_survey = draft_.allocate(words * sizeof(std::uint32_t));
    pass_.survey_shift = std::countr_zero(steps);
    const Attention& a = attention_;
    draft_.add(
        {make_dispatch("attention/survey_mask", words, draft_.execution(small_pass_threads), pass_),
         cost().streaming(real(bytes_of(a.dtype_mask, a.queries * a.keys)))});
  }

  void add_round(std::uint64_t slices, std::uint64_t round, std::uint64_t rounds) {
    const Attention& a = attention_;
    pass_.steps_done = round * loop_.most_steps;
    pass_.round_steps = loop_.most_steps;
    pass_.is_last_round = round + 1 == rounds;
    Dispatch dispatch = loop_.dispatch(tiles() * slices, pass_);
    dispatch.flops = 2 * real(tiles() * loop_.tile.m) * mean_steps() * loop_.tile.n *
                     real(a.head_dim + a.value_dim) / real(rounds);
    draft_.add({std::move(dispatch), loop_cycles(slices) / real(rounds)});
  }

  void add_merge(std::uint64_t slices) {
    // A thread has four loads on their way, so more slices are shared among threads.
    const std::uint64_t lanes = slices <= 8 ? 1 : slices <= 32 ? 8 : 16;
    const std::uint64_t quads = attention_.all_rows() * value_quads();
    require_within("the number of outputs, in fours,", quads, max_indexed_bytes);
    draft_.add({make_dispatch("attention/merge", divide_up(quads * lanes, small_pass_threads),
                              draft_.execution(small_pass_threads), pass_,
                              MergePass{lanes, loop_.maxima_in_base_2}),
                merge_cycles(slices)});
  }

  Draft& draft_;
  const Attention& attention_;
  const KeyLoop& loop_;
  AttentionPass pass_;
  std::uint64_t row_tiles_;  ///< Of one KV head.
};

}  // namespace

void add_attention(Draft& draft, const Attention& attention, const KeyLoop& loop) {
  Passes(draft, attention, loop).add();
}

}  // namespace onegpu::planning
