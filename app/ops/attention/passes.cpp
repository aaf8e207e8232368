// A long sum hides a fault in its rounding errors. So in each pass either the sums are exact, or
// only a few keys are live: the others have a far lower score, and zeros in V.
#include "ops/attention/passes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "onegpu/detail/parallel.hpp"
#include "ops/attention/masks.hpp"
#include "ops/attention/signs.hpp"
#include "ops/quantised/block_data.hpp"
#include "ops/random.hpp"

namespace onegpu::app::attention {
namespace {

constexpr std::uint64_t odd_bits = 0xaaaaaaaaaaaaaaaa;
/// The levels of Pass::rising, which are so many multiples of its reciprocal in [1, 2).
constexpr std::uint64_t levels = 64;
constexpr std::uint64_t fewest_keys_for_sums = 8;

/// In [0, 1).
float fraction(std::uint64_t bits) { return static_cast<float>(bits >> 40) * 0x1p-24F; }
/// In [-1, 1), and no subnormal f16.
float uniform(std::uint64_t bits) {
  const float value = 2 * fraction(bits) - 1;
  return std::abs(value) < 0x1p-14F ? 0 : value;
}

/// The keys in reach of the last query.
std::uint64_t span_of(const AttentionProblem& p) { return keys_in_reach(p, p.queries - 1).size(); }

/// A row of K or V. Where it has no signs, it has random values with all their bits.
using Row = std::optional<SignedRow>;

class Design {
 public:
  Design(const AttentionProblem& p, PassRun run, std::uint64_t key) : p_(p), run_(run), key_(key) {}
  virtual ~Design() = default;

  /// `row` starts as zeros.
  virtual void query(const Place& place, std::span<float> row) const = 0;
  [[nodiscard]] virtual Row key(const Place& place) const = 0;
  [[nodiscard]] virtual Row value(const Place& place) const = 0;
  /// By default one that has no weight.
  [[nodiscard]] virtual float sink(std::uint64_t /*head*/) const { return -10000; }
  /// The share by which the elements of a row of K differ at random, where its type allows.
  [[nodiscard]] virtual float roughness(const Place& /*key*/) const { return 0; }

 protected:
  [[nodiscard]] std::uint64_t bits(std::string_view what, const Place& place) const {
    const std::uint64_t head = place.batch * p_.heads + place.head;
    return random_bits(random_bits(random_key(key_, what), head), place.position);
  }

  /// What Q needs to give this score with an element of 1, as far as f16 holds it.
  [[nodiscard]] float for_score(double score) const {
    const double scale = p_.scale.value();
    const double size = scale == 0 ? 1 : std::abs(score / scale);
    return static_cast<float>(std::copysign(std::clamp(size, 0x1p-8, 0x1p14), scale * score));
  }

  /// The keys are cut into stretches, of which each query reaches about `count`. One key of each is
  /// live, and gets the number of its stretch.
  [[nodiscard]] std::optional<std::uint64_t> live(const Place& key, std::uint64_t count) const {
    const std::uint64_t stretch = std::max<std::uint64_t>(1, span_of(p_) / count);
    const std::uint64_t number = key.position / stretch;
    if (bits("live", {key.batch, key.head, number}) % stretch != key.position % stretch) return {};
    return number;
  }

  /// Neighbouring heads and queries take turns.
  static bool is_odd(const Place& query) { return (query.head + query.position) % 2 == 1; }

  const AttentionProblem& p_;
  PassRun run_;

 private:
  std::uint64_t key_;
};

/// All scores are equal, and so low that a key of zeros would outweigh all the others.
class Counts : public Design {
 public:
  using Design::Design;

  void query(const Place& /*place*/, std::span<float> row) const override {
    const double score = 1 + std::log(static_cast<double>(p_.keys));
    std::ranges::fill(row, for_score(score / static_cast<double>(row.size())));
  }

  [[nodiscard]] Row key(const Place& /*place*/) const override { return SignedRow{-1}; }

  /// Neighbours cancel in pairs, so that a 16-bit output still shows one key. The pairs of even
  /// columns straddle those of odd ones, so that no run of keys cancels in all.
  [[nodiscard]] Row value(const Place& place) const override {
    const auto pair = [&](std::string_view columns, std::uint64_t number) {
      return random_signs(bits(columns, {place.batch, place.head, number}));
    };
    SignedRow row{place.position % 2 == 0 ? counted_value : -counted_value};
    std::ranges::transform(pair("odd", place.position / 2), pair("even", (place.position + 1) / 2),
                           row.negated.begin(), [](std::uint64_t odd, std::uint64_t even) {
                             return (odd & odd_bits) | (even & ~odd_bits);
                           });
    return row;
  }
};

/// Four keys are 4096 times as large as the others, and cancel.
class Sums final : public Counts {
 public:
  using Counts::Counts;

  void query(const Place& /*place*/, std::span<float> /*row*/) const override {}

  [[nodiscard]] Row value(const Place& place) const override {
    const std::uint64_t span = span_of(p_);
    for (std::uint64_t large = 0; large < 4; ++large) {
      if (place.position != p_.keys - span + (2 * large + 1) * span / 8) continue;
      return SignedRow{(large % 2 == 0 ? 4096.0F : -4096.0F) * counted_value,
                       random_signs(bits("large", {place.batch, place.head, large / 2}))};
    }
    return Counts::value(place);
  }
};

/// Scores climb to about 200 in one KV head, and in the next fall from about -100. Each column of
/// the output says how much of the weight lies from some level on. All heads have the same V.
class Rising final : public Design {
 public:
  using Design::Design;

  void query(const Place& place, std::span<float> row) const override {
    const std::uint64_t random = bits("q", place);
    double least = is_odd(place) ? 8 : 64;
    if (p_.softcap != 0) least = is_odd(place) ? 64 : p_.softcap / 2;
    row[random % row.size()] = for_score(least * (1.5 + fraction(random) / 2));
  }

  [[nodiscard]] Row key(const Place& place) const override {
    const bool falls = (place.batch * p_.kv_heads + place.head + run_.round) % 2 == 1;
    const auto number = live({.position = place.position}, levels);
    if (!number) return SignedRow{falls ? -4.0F : -1.0F};
    const float level = 1 + static_cast<float>(*number % levels) / levels;
    return SignedRow{falls ? -level : level};
  }

  [[nodiscard]] Row value(const Place& place) const override {
    const auto number = live({.position = place.position}, levels);
    if (!number) return SignedRow{};
    SignedRow row{1};
    for (std::uint64_t column = 0; column < p_.value_dim; ++column) {
      const std::uint64_t is_below = *number % levels < column * 37 % levels ? 1 : 0;
      row.negated.at(column / 64) |= is_below << column % 64;
    }
    return row;
  }
};

/// Keys are random signs, and each query is a large multiple of one of them.
class Picks final : public Design {
 public:
  using Design::Design;

  void query(const Place& place, std::span<float> row) const override {
    const KeyRange reach = keys_in_reach(p_, place.position);
    if (reach.size() == 0) return;
    const std::uint64_t random = bits("q", place);
    const std::array choices{reach.begin + random % reach.size(), reach.end - 1,
                             reach.begin + (random >> 32) % reach.size(), reach.begin};
    const Row picked = key({place.batch, place.head / (p_.heads / p_.kv_heads),
                            choices.at((place.head + place.position) % choices.size())});
    // Far beyond a cap, all keys would tie.
    const double score = p_.softcap == 0 ? 400 : 1.5 * p_.softcap;
    const float size = for_score(score / static_cast<double>(row.size()));
    for (std::size_t d = 0; d < row.size(); ++d) row[d] = picked->is_negated(d) ? -size : size;
  }

  [[nodiscard]] Row key(const Place& place) const override {
    return SignedRow{1, random_signs(bits("k", place))};
  }
  [[nodiscard]] Row value(const Place& /*place*/) const override { return {}; }
};

/// Live keys are random, and their scores differ by a few units. Half of the queries have only four
/// terms, which narrows their bound.
class Weights final : public Design {
 public:
  using Design::Design;

  void query(const Place& place, std::span<float> row) const override {
    const bool is_sparse = is_odd(place) || p_.accumulate == DType::f16;
    const std::size_t terms = is_sparse ? std::min<std::size_t>(4, row.size()) : row.size();
    const float size = for_score(5 / std::sqrt(static_cast<double>(terms)));
    const std::uint64_t random = bits("q", place);
    for (std::size_t term = 0; term < terms; ++term) {
      const std::size_t d = ((random >> 32) + term) % row.size();
      row[d] = (d % 2 == 0 ? size : -size) * (0.25F + 0.75F * fraction(random_bits(random, d)));
    }
  }

  [[nodiscard]] Row key(const Place& place) const override {
    if (live(place, live_keys)) return {};
    SignedRow against_every_query{-64};
    against_every_query.negated.fill(odd_bits);
    return against_every_query;
  }
  [[nodiscard]] Row value(const Place& place) const override {
    return live(place, live_keys) ? Row() : SignedRow{};
  }
  [[nodiscard]] float sink(std::uint64_t head) const override {
    return 4 + 2 * uniform(bits("sink", {.head = head}));
  }

 private:
  static constexpr std::uint64_t live_keys = 24;
};

/// A score is the small difference of two large terms, which rounding either factor would move.
class ScoreProbe final : public Design {
 public:
  using Design::Design;

  void query(const Place& place, std::span<float> row) const override {
    const std::uint64_t random = bits("q", place);
    const float wanted = for_score(64);
    const float unit = std::copysign(std::ldexp(1.0F, std::ilogb(wanted)), wanted);
    const float common = 1 + static_cast<float>(random % 32) / 64;
    const std::size_t d = (random >> 32) % row.size();
    // The last part is just short of rounding up in f16.
    row[d] = unit * (common + 0x1p-6F + 0x1.ep-12F);
    row[(d + 1) % row.size()] = -unit * common;
  }

  [[nodiscard]] Row key(const Place& place) const override {
    const auto number = live(place, live_keys);
    if (!number) return SignedRow{-256};
    return SignedRow{*number % 2 == 0 ? 1.0F : -1.0F};
  }
  [[nodiscard]] float roughness(const Place& key) const override {
    return live(key, live_keys) ? 0x1p-8F : 0;
  }
  /// Column 0 has the sign of the score.
  [[nodiscard]] Row value(const Place& place) const override {
    if (!live(place, live_keys)) return SignedRow{};
    SignedRow row{key(place)->value, random_signs(bits("v", place))};
    for (std::uint64_t& word : row.negated) word &= odd_bits;
    return row;
  }

 private:
  static constexpr std::uint64_t live_keys = 6;
};

template <typename Visit>
void for_each_row(const Rows& rows, Visit visit) {
  parallel_ranges(rows.count(), 512, [&](std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t number = begin; number < end; ++number) visit(number, rows.place_of(number));
  });
}

Array queries_of(const Design& design, const Rows& rows) {
  Array array(rows.type, rows.tensor().shape);
  array.clear();
  for_each_row(rows, [&](std::uint64_t number, const Place& place) {
    std::array<float, max_head_dim> row{};
    design.query(place, std::span(row).first(rows.width));
    for (std::uint64_t d = 0; d < rows.width; ++d) {
      if (row.at(d) != 0) array.set(number * rows.width + d, row.at(d));
    }
  });
  return array;
}

Array cache_of(const Design& design, const Rows& rows, std::uint64_t keys, std::uint64_t key) {
  const Tensor tensor = rows.tensor();
  const bool is_k = tensor.name == "k";
  Array array = tensor.blocks ? generate_blocks(tensor, BlockScales::usual, key)
                              : Array(tensor.element, tensor.shape);
  const std::uint64_t own_key = random_key(key, tensor.name);
  for_each_row(rows, [&](std::uint64_t number, const Place& place) {
    if (place.position >= keys) return;
    const Row row = is_k ? design.key(place) : design.value(place);
    if (row) write_row(rows, number, *row, array);
    const float roughness = is_k ? design.roughness(place) : 0;
    if (tensor.blocks || (row && roughness == 0)) return;
    for (std::uint64_t i = number * rows.width; i < (number + 1) * rows.width; ++i) {
      const float random = uniform(random_bits(own_key, i));
      array.set(i, row ? array.get(i) * (1 + roughness * random) : random);
    }
  });
  return array;
}

template <typename Kind>
Array designed(const AttentionProblem& p, const Tensor& tensor, PassRun run, std::uint64_t key) {
  const Kind design(p, run, key);
  if (tensor.name == "q") return queries_of(design, q_rows(p));
  if (tensor.name == "k") return cache_of(design, k_rows(p), p.keys, key);
  if (tensor.name == "v") return cache_of(design, v_rows(p), p.keys, key);
  Array sinks(tensor.element, tensor.shape);
  for (std::uint64_t head = 0; head < p.heads; ++head) sinks.set(head, design.sink(head));
  return sinks;
}

}  // namespace

std::vector<PassRun> passes_of(const AttentionProblem& p, Mode mode) {
  const bool probes = mode == Mode::fast && p.accumulate == DType::f32;
  std::vector<PassRun> runs;
  for (std::uint64_t round = 0; round < mask_rounds(p); ++round)
    runs.emplace_back(Pass::counts, round);
  if (probes && span_of(p) >= fewest_keys_for_sums) runs.emplace_back(Pass::sums);
  runs.emplace_back(Pass::rising);
  if (p.batch * p.kv_heads == 1) runs.emplace_back(Pass::rising, 1);
  runs.insert(runs.end(), {Pass::picks, Pass::weights});
  if (probes && p.narrow_to == Narrowing::none && p.head_dim > 1) runs.emplace_back(Pass::scores);
  return runs;
}

std::optional<Array> pass_data(const AttentionProblem& p, const Tensor& tensor, PassRun run,
                               std::uint64_t seed) {
  const std::uint64_t key = random_key(seed, name(run.pass)) + run.round;
  if (tensor.name == "mask") return generate_mask(p, run, random_key(key, tensor.name));
  switch (run.pass) {
    case Pass::counts:
      return designed<Counts>(p, tensor, run, key);
    case Pass::sums:
      return designed<Sums>(p, tensor, run, key);
    case Pass::rising:
      return designed<Rising>(p, tensor, run, key);
    case Pass::picks:
      return designed<Picks>(p, tensor, run, key);
    case Pass::weights:
      return designed<Weights>(p, tensor, run, key);
    case Pass::scores:
      return designed<ScoreProbe>(p, tensor, run, key);
    default:
      return {};
  }
}

}  // namespace onegpu::app::attention
