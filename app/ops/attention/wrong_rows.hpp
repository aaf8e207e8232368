// A wrong output of attention, as a few of its rows beside what some formula gives for them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ops/attention/misreadings.hpp"
#include "ops/fault_catalogue.hpp"

namespace onegpu::app::attention {

/// The output of one query.
struct RowOutput {
  std::vector<float> actual;
  std::vector<double> expected, allowed;

  [[nodiscard]] bool is_right(double factor = 1) const;
  [[nodiscard]] double largest_error() const;
  [[nodiscard]] double peak() const;
  /// The number that takes the expected row to the actual one, if there is one.
  [[nodiscard]] std::optional<double> factor() const;
};

class WrongRows {
 public:
  /// Both must outlive it.
  WrongRows(const AttentionProblem& problem, const Symptom& symptom);

  /// Rows have the numbers of o_rows(). The bounds are those of fast mode.
  [[nodiscard]] RowOutput under(const Formula& formula, std::uint64_t row) const;
  /// Whether the formula accounts for the first wrong row, and not just by a wider bound.
  [[nodiscard]] bool explains_first(const Formula& formula) const;
  /// Whether it fits the other wrong rows, and the first and last queries, which may be right.
  [[nodiscard]] bool fits_others(const Formula& formula) const;
  /// Of those that do both. A later one wins only if it is far closer.
  [[nodiscard]] std::optional<Mistake> best_fitting(
      const std::vector<Misreading>& misreadings) const;

  [[nodiscard]] bool sees(const Place& by, std::uint64_t key) const;
  [[nodiscard]] std::uint64_t keys_seen(const Place& by) const;
  [[nodiscard]] bool is_finite(const Place& of) const;

  const AttentionProblem& p;
  const Symptom& symptom;
  const Formula right;
  // The first wrong row.
  const std::uint64_t number;
  const Place query;
  const RowOutput first;
};

}  // namespace onegpu::app::attention
