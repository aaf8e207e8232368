// The weights are equal, so a row is the mean of V over the keys that the kernel let its query see.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "ops/attention/mistakes.hpp"

namespace onegpu::app::attention {
namespace {

/// Rows of V, added up. A negative count stands for keys that are taken away.
struct KeySum {
  std::vector<double> values;
  double count = 0;

  void add(const std::vector<float>& row, double times) {
    for (std::size_t i = 0; i < row.size(); ++i) values[i] += times * row[i];
    count += times;
  }
};

class Miscount {
 public:
  explicit Miscount(const WrongRows& rows)
      : rows_(rows),
        seen_(static_cast<double>(rows.keys_seen(rows.query))),
        nothing_{std::vector<double>(rows.p.value_dim)} {}

  /// From the last key back, since short rows of V are not unique, and that one is most often it.
  [[nodiscard]] std::optional<Mistake> one_key() const {
    for (std::uint64_t key = rows_.p.keys; key-- > 0;) {
      const bool sees = rows_.sees(rows_.query, key);
      const std::vector<float> values = values_of(key);
      for (const double times : {-1, 1}) {
        KeySum change = nothing_;
        change.add(values, times);
        if ((times < 0 && !sees) || !explains(change)) continue;
        if (times < 0) return dropped(fmt::format("key {}", key));
        return Mistake{"key-too-many",
                       fmt::format("query {} sees key {} of {}{}", rows_.query.position, key,
                                   rows_.p.keys, sees ? " twice" : ", which is hidden from it")};
      }
    }
    return {};
  }

  /// All keys from some place on, or one tile.
  [[nodiscard]] std::optional<Mistake> run_of_keys() const {
    constexpr std::uint64_t tile_sizes = 12;  // From 2 to 4096.
    const KeyRange reach = rows_.right.reach(rows_.query);
    KeySum tail = nothing_;
    std::vector<KeySum> tiles(tile_sizes, nothing_);
    for (std::uint64_t key = reach.end; key-- > reach.begin;) {
      const std::vector<float> values = values_of(key);
      const double times = rows_.sees(rows_.query, key) ? -1 : 0;
      tail.add(values, times);
      if (seen_ + tail.count > 0 && explains(tail))
        return dropped(fmt::format("the keys from {}", key));
      for (std::uint64_t i = 0, size = 2; i < tile_sizes; ++i, size *= 2) {
        tiles[i].add(values, times);
        if (key % size != 0) continue;
        if (seen_ + tiles[i].count > 0 && explains(tiles[i]))
          return dropped(fmt::format("the keys {} to {}", key, key + size - 1));
        tiles[i] = nothing_;
      }
    }
    return {};
  }

 private:
  [[nodiscard]] std::vector<float> values_of(std::uint64_t key) const {
    const Place place{rows_.query.batch, rows_.right.kv_head(rows_.query.head), key};
    return v_rows(rows_.p).read(rows_.symptom.inputs.at("v"), place);
  }

  [[nodiscard]] bool explains(const KeySum& change) const {
    const RowOutput& row = rows_.first;
    const double count = std::max(1.0, seen_ + change.count);
    for (std::size_t i = 0; i < row.actual.size(); ++i) {
      const double mean = (row.expected[i] * seen_ + change.values[i]) / count;
      if (std::abs(row.actual[i] - mean) > row.allowed[i] + std::abs(mean) / 64) return false;
    }
    return true;
  }

  [[nodiscard]] Mistake dropped(const std::string& keys) const {
    return {"key-dropped", fmt::format("query {} does not see {} of {}", rows_.query.position, keys,
                                       rows_.p.keys)};
  }

  const WrongRows& rows_;
  double seen_;
  KeySum nothing_;
};

/// Heads differ only in V here, so the wrong row is the right one of another head.
std::optional<Mistake> other_kv_head(const WrongRows& rows) {
  constexpr std::uint64_t most_tried = 64;
  const AttentionProblem& p = rows.p;
  for (std::uint64_t other = 0; other < std::min(p.batch * p.kv_heads, most_tried); ++other) {
    const std::uint64_t kv_head = other % p.kv_heads;
    const Place place{other / p.kv_heads, kv_head * (p.heads / p.kv_heads), rows.query.position};
    RowOutput assumed = rows.under(rows.right, o_rows(p).number_of(place));
    assumed.actual = rows.first.actual;
    if (assumed.peak() == 0 || !assumed.is_right()) continue;
    const std::string sequence =
        place.batch == rows.query.batch ? "" : fmt::format(" of sequence {}", place.batch);
    return Mistake{"wrong-kv-head",
                   fmt::format("head {} uses KV head {}{}, and not its own, {}", rows.query.head,
                               kv_head, sequence, rows.right.kv_head(rows.query.head))};
  }
  return {};
}

/// The row is right but for one factor.
std::optional<Mistake> wrong_total(const WrongRows& rows) {
  const std::optional<double> factor = rows.first.factor();
  if (!factor) return {};
  const std::uint64_t count = rows.keys_seen(rows.query);
  if ((*factor > 1 && count > 256) || (*factor == 0 && count > 65504)) {
    return Mistake{"sums-in-16-bits",
                   "the softmax's sum stops growing, or overflows: it is kept in f16 or bf16"};
  }
  if (*factor == 0 || *factor > 1) return {};
  return Mistake{"keys-beyond-length",
                 "the softmax's sum also counts keys of zeros, such as those that pad a tile, or "
                 "hidden ones whose score was set to 0"};
}

}  // namespace

std::optional<Mistake> key_mistake(const WrongRows& rows) {
  const AttentionProblem& p = rows.p;
  if (auto found = rows.best_fitting(misread_keys(p))) return found;
  // A misplaced cap lets a hidden key or a sink through.
  if (auto found = p.softcap != 0 ? rows.best_fitting(misread_scores(p)) : std::nullopt)
    return found;
  if (rows.keys_seen(rows.query) == 0) {
    return Mistake{"empty-row",
                   fmt::format("query {} sees no key, and must give zeros", rows.query.position)};
  }
  const Miscount miscount(rows);
  if (auto found = miscount.one_key()) return found;
  if (auto found = wrong_total(rows)) return found;
  // In fewer columns, some head or run would fit by chance.
  constexpr std::uint64_t fewest_telling_columns = 16;
  if (p.value_dim < fewest_telling_columns) return {};
  if (auto found = other_kv_head(rows)) return found;
  return miscount.run_of_keys();
}

}  // namespace onegpu::app::attention
