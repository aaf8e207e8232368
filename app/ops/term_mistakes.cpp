// Guesses which terms of a product were lost or mismatched, from what some of its sums lack.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "ops/contraction.hpp"

namespace onegpu::app {
namespace {

/// With fewer sums, some range of their terms fits what they lack by chance.
constexpr std::uint64_t fewest_sums = 16;

/// The terms from `begin` up to `end`.
struct Terms {
  std::uint64_t begin = 0, end = 0;
  bool operator==(const Terms&) const = default;
};

using Vector = std::vector<double>;

double dot(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Some sums of a block, as vectors with an entry for each.
class TermSums {
 public:
  TermSums(const Contraction& operation, const Arrays& inputs, const Block& block,
           std::span<const double> shortfalls)
      : depth_(operation.formula().depth), alpha_(operation.formula().alpha) {
    const std::uint64_t side = depth_ <= 1U << 14 ? 16 : depth_ <= 1U << 18 ? 8 : 4;
    rows_ = std::min(block.rows, block.columns < side ? 2 * side : side);
    columns_ = std::min(block.columns, block.rows < side ? 2 * side : side);
    left_.resize(rows_ * depth_);
    right_.resize(depth_ * columns_);
    operation.read_left(inputs, {block.plane, block.row, 0, rows_, depth_}, left_.data());
    operation.read_right(inputs, {block.plane, 0, block.column, depth_, columns_}, right_.data());
    for (std::uint64_t at = 0; at < count(); ++at) {
      lacking_.push_back(shortfalls[at / columns_ * block.columns + at % columns_]);
    }
    centre(lacking_);
  }

  [[nodiscard]] std::uint64_t count() const { return rows_ * columns_; }

  /// The run of terms that each take the most from the misfit, as if they were unrelated.
  [[nodiscard]] Terms likeliest_terms(std::uint64_t longest) const {
    Terms best{0, 1};
    double best_gain = -std::numeric_limits<double>::infinity();
    Terms run;
    double gain = 0;
    for (; run.end < depth_; ++run.end) {
      if (gain <= 0 || run.end - run.begin == longest)
        std::tie(run.begin, gain) = std::pair(run.end, 0);
      const Vector& one = term(run.end, run.end);
      gain += 2 * dot(one, lacking_) - dot(one, one);
      if (gain > best_gain)
        std::tie(best, best_gain) = std::pair(Terms{run.begin, run.end + 1}, gain);
    }
    return best;
  }

  /// Moves each end in turn to where the terms come closest to what the sums lack.
  [[nodiscard]] Terms refined(Terms terms) const {
    for (int round = 0; round < 4; ++round) {
      const Terms before = terms;
      terms.end = terms.begin + best_length(terms.begin, true);
      terms.begin = terms.end - best_length(terms.end - 1, false);
      if (terms == before) break;
    }
    return terms;
  }

  /// How many terms later the left factor was read, or 0 if no number explains most of the error.
  [[nodiscard]] std::int64_t likeliest_lead() const {
    const auto depth = static_cast<std::int64_t>(depth_);
    const auto affordable = static_cast<std::int64_t>((1U << 22) / (count() * depth_));
    const std::int64_t farthest = std::min(depth / 2, std::max<std::int64_t>(affordable, 2));
    const Vector right_sums = sums_with_lead(0);
    std::int64_t best = 0;
    double least = dot(lacking_, lacking_) / 2;
    for (std::int64_t lead = -farthest; lead <= farthest; ++lead) {
      Vector rest = sums_with_lead(lead);
      for (std::uint64_t at = 0; at < count(); ++at) rest[at] += lacking_[at] - right_sums[at];
      if (const double misfit = dot(rest, rest); misfit < least)
        std::tie(best, least) = std::tie(lead, misfit);
    }
    return best;
  }

 private:
  /// Where all data has one sign, any term is much like any other but for its spread.
  void centre(Vector& values) const {
    if (count() < fewest_sums) return;
    const double mean = std::reduce(values.begin(), values.end()) / static_cast<double>(count());
    for (double& value : values) value -= mean;
  }

  /// It lasts until the next call.
  const Vector& term(std::uint64_t of_left, std::uint64_t of_right) const {
    term_.resize(count());
    for (std::uint64_t i = 0; i < rows_; ++i) {
      const double left = alpha_ * left_[i * depth_ + of_left];
      for (std::uint64_t j = 0; j < columns_; ++j) {
        term_[i * columns_ + j] = left * right_[of_right * columns_ + j];
      }
    }
    centre(term_);
    return term_;
  }

  [[nodiscard]] std::uint64_t best_length(std::uint64_t from, bool rising) const {
    Vector rest = lacking_;
    std::uint64_t best = 1;
    double least = std::numeric_limits<double>::infinity();
    for (std::uint64_t length = 1; length <= (rising ? depth_ - from : from + 1); ++length) {
      const std::uint64_t k = rising ? from + length - 1 : from + 1 - length;
      std::ranges::transform(rest, term(k, k), rest.begin(), std::minus());
      if (const double misfit = dot(rest, rest); misfit < least)
        std::tie(best, least) = std::tie(length, misfit);
    }
    return best;
  }

  [[nodiscard]] Vector sums_with_lead(std::int64_t lead) const {
    Vector sums(count());
    for (std::uint64_t k = 0; k < depth_; ++k) {
      std::ranges::transform(sums, term((k + depth_ + lead) % depth_, k), sums.begin(),
                             std::plus());
    }
    return sums;
  }

  std::uint64_t depth_;
  double alpha_;
  std::uint64_t rows_ = 0, columns_ = 0;
  std::vector<float> left_, right_;
  Vector lacking_;
  mutable Vector term_;
};

Mistake lost(const Formula& formula, Terms terms) {
  const auto drop = [&formula, terms](Arrays& inputs) {
    zero_terms(inputs, formula.left,
               [&](auto /*row*/, std::uint64_t k) { return k < terms.begin || k >= terms.end; });
  };
  if (terms.end == terms.begin + 1) {
    return {"term-dropped",
            fmt::format("each sum lacks its term number {}, counted from 0", terms.begin), drop};
  }
  const std::string until = terms.end == formula.depth ? "on" : fmt::format("to {}", terms.end - 1);
  return {"terms-dropped",
          fmt::format("the terms from {} {} are missing from each sum, counted from 0", terms.begin,
                      until),
          drop};
}

/// Beyond the ends of a line, it reads zeros or goes round.
Mistake mismatched(const Formula& formula, std::int64_t lead, bool goes_round) {
  const auto shift = [&formula, lead, goes_round](Arrays& inputs) {
    const Factor& factor = formula.left;
    Array& array = inputs.at(factor.tensor);
    const Array stored = array.clone();
    std::uint64_t matrix_size = 1;
    for (const FactorAxis& axis : factor.axes) matrix_size *= axis.size;
    for (std::uint64_t at = 0; at < array.size(); ++at) {
      const std::uint64_t first = at / matrix_size * matrix_size;
      const std::uint64_t line = at % matrix_size / formula.depth;
      const std::uint64_t k = at % formula.depth;
      const std::uint64_t from = goes_round ? (k + formula.depth + lead) % formula.depth : k + lead;
      array.set_bits(first + factor.index_of(line, k),
                     from < formula.depth ? stored.bits(first + factor.index_of(line, from)) : 0);
    }
  };
  return {.pattern = "terms-mismatched",
          .explanation =
              fmt::format("term k of {} was multiplied by term k {} {} of {}", formula.right.tensor,
                          lead < 0 ? '-' : '+', std::abs(lead), formula.left.tensor),
          .misread = shift,
          .roughly = !goes_round};
}

}  // namespace

std::vector<Mistake> Contraction::guessed_mistakes(const Arrays& inputs, const Block& block,
                                                   std::span<const double> shortfalls) const {
  if (formula_.alpha == 0) return {};
  const TermSums sums(*this, inputs, block, shortfalls);
  std::vector guesses{lost(formula_, sums.likeliest_terms(1))};
  if (sums.count() < fewest_sums) return guesses;
  const Terms likeliest = sums.likeliest_terms(formula_.depth);
  std::vector<Terms> tried;
  for (const Terms start : {likeliest, Terms{0, 1}}) {
    const Terms terms = sums.refined(start);
    if (terms.end == terms.begin + 1 || std::ranges::count(tried, terms) > 0) continue;
    tried.push_back(terms);
    guesses.push_back(lost(formula_, terms));
  }
  if (const std::int64_t lead = sums.likeliest_lead(); lead != 0) {
    guesses.insert(guesses.end(),
                   {mismatched(formula_, lead, true), mismatched(formula_, lead, false)});
  }
  return guesses;
}

}  // namespace onegpu::app
