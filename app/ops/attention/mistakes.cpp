// The passes run in an order in which each adds one thing that can go wrong. So the pass that
// fails, and a few of its rows, tell the mistake.
#include "ops/attention/mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace onegpu::app::attention {
namespace {

using Answer = std::optional<Mistake>;

/// One query's output, beside what a formula gives for it.
struct RowOutput {
  std::vector<float> actual;
  std::vector<double> expected, allowed;

  [[nodiscard]] bool is_right(double factor = 1) const {
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const bool same =
          actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]));
      if (!same &&
          !(std::abs(actual[i] - factor * expected[i]) <= allowed[i] * std::max(1.0, factor)))
        return false;
    }
    return true;
  }
  [[nodiscard]] double largest_error() const {
    double largest = 0;
    for (std::size_t i = 0; i < actual.size(); ++i)
      largest = std::max(largest, std::abs(actual[i] - expected[i]));
    return largest;
  }
  [[nodiscard]] double peak() const {
    return std::max(std::ranges::max(expected), -std::ranges::min(expected));
  }
  /// The number that takes the expected row to the actual one, if there is one.
  [[nodiscard]] std::optional<double> factor() const {
    const double squares =
        std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0);
    const double best =
        std::inner_product(actual.begin(), actual.end(), expected.begin(), 0.0) / squares;
    return best >= 0 && is_right(best) ? std::optional(best) : std::nullopt;
  }
};

class Diagnosis {
 public:
  Diagnosis(const AttentionProblem& p, const Symptom& symptom)
      : p_(p),
        symptom_(symptom),
        right_{p},
        o_(o_rows(p)),
        number_(symptom.wrong.front() / p.value_dim),
        query_(o_.place_of(number_)),
        row_(row_under(right_, number_)) {}

  [[nodiscard]] Answer answer() const {
    // Deterministic mode may want other bits than those of a right output.
    if (row_.is_right() || row_.peak() == std::numeric_limits<double>::infinity()) return {};
    if (Answer found = read_beyond_length()) return found;
    if (has_nan(query_)) return cause_of_nan();
    if (symptom_.pass == Pass::counts) return miscount();
    if (symptom_.pass == Pass::sums) return short_sums();
    const bool is_own_data = symptom_.pass == Pass::values || symptom_.pass == Pass::fresh;
    if (Answer found = is_own_data ? best_fitting(misread_keys(p_)) : Answer()) return found;
    if (Answer found = best_fitting(misread_scores(p_))) return found;
    if (Answer found = symptom_.pass == Pass::rising ? wrong_maximum() : wrong_sink()) return found;
    return is_own_data ? Answer() : wrong_weights();
  }

 private:
  [[nodiscard]] RowOutput row_under(const Formula& formula, std::uint64_t number) const {
    const Place query = o_rows(formula.problem).place_of(number);
    const QueryGroup group{query.batch,  formula.kv_head(query.head), {query}, 0,
                           p_.value_dim, formula.reach(query)};
    const Tolerance tolerance = traits(symptom_.pass).tolerance;
    Expected expected =
        bounded_output(formula, symptom_.inputs, group,
                       symptom_.pass == Pass::values ? Tolerance::likely : tolerance);
    for (std::size_t i = 0; i < expected.bounds.size(); ++i) {
      expected.bounds[i] +=
          rounding_error(p_.dtype_o, std::abs(expected.values[i]) + expected.bounds[i]);
    }
    return {o_.read(symptom_.output, o_.place_of(number)), std::move(expected.values),
            std::move(expected.bounds)};
  }

  /// It must explain the wrong rows, and the first and last queries, which may be right. A later
  /// one wins only if it is far closer.
  [[nodiscard]] Answer best_fitting(const std::vector<Misreading>& misreadings) const {
    std::vector<std::uint64_t> others{o_.number_of({query_.batch, query_.head, 0}),
                                      o_.number_of({query_.batch, query_.head, p_.queries - 1}),
                                      o_.count() - 1};
    for (const std::uint64_t index : symptom_.wrong) others.push_back(index / p_.value_dim);
    Answer best;
    double least_error = row_.largest_error();
    for (const Misreading& misreading : misreadings) {
      const RowOutput assumed = row_under(misreading.formula, number_);
      const auto fits = [&](std::uint64_t number) {
        return number == number_ || row_under(misreading.formula, number).is_right();
      };
      if (assumed.is_right() && 4 * assumed.largest_error() < least_error &&
          std::ranges::all_of(others, fits)) {
        best = Mistake{misreading.pattern, misreading.explanation};
        least_error = assumed.largest_error();
      }
    }
    return best;
  }

  [[nodiscard]] bool sees(const Place& query, std::uint64_t key) const {
    return right_.reach(query).contains(key) &&
           !(p_.mask && symptom_.inputs.at("mask").get(query.position * p_.keys + key) ==
                            -std::numeric_limits<float>::infinity());
  }

  [[nodiscard]] std::uint64_t keys_seen(const Place& query) const {
    std::uint64_t count = 0;
    for (std::uint64_t key = 0; key < p_.keys; ++key) count += sees(query, key) ? 1 : 0;
    return count;
  }

  [[nodiscard]] bool has_nan(const Place& query) const {
    return std::ranges::any_of(o_.read(symptom_.output, query),
                               [](float x) { return !std::isfinite(x); });
  }

  /// Without spare capacity, only the last KV head is followed by poison.
  [[nodiscard]] Answer read_beyond_length() const {
    const Place last{p_.batch - 1, p_.heads - 1, p_.queries - 1};
    if (symptom_.pass != Pass::counts || !has_nan(last)) return {};
    const bool has_room = p_.capacity > p_.keys;
    const bool first_head_is_last =
        p_.batch == 1 && (p_.kv_heads == 1 || p_.layout == AttentionLayout::bshd);
    const bool hides_keys = keys_seen(last) < (has_room ? right_.reach(last).size() : p_.keys);
    if (!has_room && !first_head_is_last) {
      if (has_nan({0, 0, last.position})) return {};
    } else if (hides_keys) {
      return {};
    }
    return Mistake{"keys-beyond-length",
                   fmt::format("NaN, as when K or V is read beyond the {} keys, where they hold "
                               "poison. A weight of 0 does not hide a NaN in V",
                               p_.keys)};
  }

  [[nodiscard]] Answer cause_of_nan() const {
    if (keys_seen(query_) == 0) {
      return Mistake{"empty-row", fmt::format("query {} sees no key, and must give zeros, not NaN",
                                              query_.position)};
    }
    if (symptom_.pass == Pass::rising) return no_maximum();
    if (symptom_.pass == Pass::sums) return short_sums();
    if (symptom_.pass != Pass::counts || sees(query_, 0)) return {};
    return Mistake{
        "hidden-tile",
        fmt::format("NaN for query {}, whose first keys are hidden: a tile of them leaves "
                    "the maximum at -Inf, and -Inf - -Inf is NaN",
                    query_.position)};
  }

  [[nodiscard]] Answer no_maximum() const {
    return Mistake{"no-maximum",
                   fmt::format("it is right on small scores, but large ones overflow or vanish: "
                               "their maximum is not subtracted before exp, or does not start at "
                               "-Inf{}",
                               p_.softcap == 0 ? "" : ", or the cap's tanh overflows")};
  }

  static Answer short_sums() {
    return Mistake{"sums-in-16-bits",
                   "each key counts once, but small values are lost beside a large one: the sums "
                   "of the output are kept in f16 or bf16"};
  }

  [[nodiscard]] Answer miscount() const {
    if (Answer found = best_fitting(misread_keys(p_))) return found;
    const std::uint64_t count = keys_seen(query_);
    if (Answer found = p_.softcap != 0 ? best_fitting(misread_scores(p_)) : Answer()) return found;
    if (count == 0) {
      return Mistake{"empty-row",
                     fmt::format("query {} sees no key, and must give zeros", query_.position)};
    }
    if (Answer found = one_key_off(count)) return found;
    if (Answer found = other_kv_head()) return found;
    const std::optional<double> factor = row_.factor();
    if (!factor) return {};
    if ((*factor > 1 && count > 256) || (*factor == 0 && count > 65504)) {
      return Mistake{"sums-in-16-bits",
                     "the softmax's sum stops growing, or overflows: it is kept in f16 or bf16"};
    }
    if (*factor == 0 || *factor > 1) return {};
    return Mistake{"keys-beyond-length",
                   "the softmax's sum also counts keys of zeros, such as those that pad a tile, or "
                   "hidden ones whose score was set to 0"};
  }

  /// The weights are equal, so what the sum of V lacks or has too much is one key's row.
  [[nodiscard]] Answer one_key_off(std::uint64_t count) const {
    const auto seen = static_cast<double>(count);
    const auto explains = [&](const std::vector<float>& values, double times) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        const double mean =
            (row_.expected[i] * seen + times * values[i]) / std::max(1.0, seen + times);
        const double allowed = row_.allowed[i] + std::abs(mean) / 64;
        if (!(std::abs(row_.actual[i] - mean) <= allowed)) return false;
      }
      return true;
    };
    // From the last key back, since short rows of V are not unique, and that one is most often it.
    for (std::uint64_t key = p_.keys; key-- > 0;) {
      const std::vector<float> values = v_rows(p_).read(
          symptom_.inputs.at("v"), {query_.batch, right_.kv_head(query_.head), key});
      const std::string which = fmt::format("key {} of {}", key, p_.keys);
      if (sees(query_, key) && explains(values, -1))
        return Mistake{"key-dropped",
                       fmt::format("query {} does not see {}", query_.position, which)};
      if (!explains(values, 1)) continue;
      return Mistake{"key-too-many",
                     fmt::format("query {} sees {}{}", query_.position, which,
                                 sees(query_, key) ? " twice" : ", which is hidden from it")};
    }
    return {};
  }

  /// Heads differ only in V here, so the wrong row is the right one of another head.
  [[nodiscard]] Answer other_kv_head() const {
    constexpr std::uint64_t most_tried = 64;
    constexpr std::uint64_t fewest_telling_columns = 8;
    const std::uint64_t group = p_.heads / p_.kv_heads;
    const std::uint64_t all = p_.value_dim < fewest_telling_columns ? 0 : p_.batch * p_.kv_heads;
    for (std::uint64_t other = 0; other < std::min(all, most_tried); ++other) {
      const Place place{other / p_.kv_heads, other % p_.kv_heads * group, query_.position};
      RowOutput assumed = row_under(right_, o_.number_of(place));
      assumed.actual = row_.actual;
      if (assumed.peak() == 0 || !assumed.is_right()) continue;
      const std::string sequence =
          place.batch == query_.batch ? "" : fmt::format(" of sequence {}", place.batch);
      return Mistake{"wrong-kv-head",
                     fmt::format("head {} uses KV head {}{}, and not its own, {}", query_.head,
                                 other % p_.kv_heads, sequence, right_.kv_head(query_.head))};
    }
    return {};
  }

  /// Where a column of V is the same for all keys that have weight, no score can change the output.
  [[nodiscard]] Answer wrong_maximum() const {
    if (std::ranges::count(row_.actual, 0.0F) == std::ssize(row_.actual)) return no_maximum();
    for (const std::uint64_t index : symptom_.wrong) {
      const RowOutput row = row_under(right_, index / p_.value_dim);
      for (std::size_t i = 0; i < row.actual.size(); ++i) {
        const double error = std::abs(row.actual[i] - row.expected[i]);
        if (std::abs(row.expected[i]) < 0.999 || error < std::max(0.05, row.allowed[i])) continue;
        return Mistake{"missing-rescale",
                       "keys of far lower scores keep their weight: when the maximum grows, or "
                       "parts are merged, the output or the softmax's sum is not rescaled"};
      }
    }
    return {};
  }

  /// Whatever a kernel does with a sink, it changes a row by one factor.
  [[nodiscard]] Answer wrong_sink() const {
    if (!p_.sinks || symptom_.pass == Pass::picks || symptom_.pass == Pass::scores) return {};
    Formula without = right_;
    without.problem.sinks = false;
    const RowOutput row = row_under(without, number_);
    if (row.is_right()) return Mistake{"wrong-sink", "the sink is left out"};
    if (!row.factor() || row_.largest_error() < row_.peak() / 256) return {};
    return Mistake{"wrong-sink",
                   "the sink has the wrong weight: it is scaled, is another head's, counts more "
                   "than once, or does not have the maximum subtracted"};
  }

  [[nodiscard]] Answer wrong_weights() const {
    const double share = row_.largest_error() / row_.peak();
    if (symptom_.pass == Pass::scores) {
      return Mistake{"precision-lost",
                     "Q or K was narrowed, or the sums of their product (f16 and TF32 keep 11 "
                     "bits, bf16 8)"};
    }
    if (share < 0x1p-6) {
      return Mistake{
          "precision-lost",
          fmt::format("only about {:.0f} bits are right: inputs, weights or sums were "
                      "narrowed (f16 and TF32 keep 11 bits, bf16 8), or the scale is a little off",
                      -std::log2(share))};
    }
    return Mistake{"wrong-scores",
                   "each key counts once where all scores are equal, but not with its own weight: "
                   "look at how Q and K are read and multiplied, and at the rescaling"};
  }

  const AttentionProblem& p_;
  const Symptom& symptom_;
  Formula right_;
  Rows o_;
  // Of the first wrong element.
  std::uint64_t number_;
  Place query_;
  RowOutput row_;
};

}  // namespace

std::optional<Mistake> recognize(const AttentionProblem& p, const Symptom& symptom) {
  return Diagnosis(p, symptom).answer();
}

}  // namespace onegpu::app::attention
