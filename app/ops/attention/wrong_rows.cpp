#include "ops/attention/wrong_rows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

namespace onegpu::app::attention {

bool RowOutput::is_right(double factor) const {
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected[i] || (std::isnan(actual[i]) && std::isnan(expected[i]))) continue;
    if (!(std::abs(actual[i] - factor * expected[i]) <= allowed[i] * std::max(1.0, factor)))
      return false;
  }
  return true;
}

double RowOutput::largest_error() const {
  double largest = 0;
  for (std::size_t i = 0; i < actual.size(); ++i)
    largest = std::max(largest, std::abs(actual[i] - expected[i]));
  return largest;
}

double RowOutput::peak() const {
  return std::max(std::ranges::max(expected), -std::ranges::min(expected));
}

std::optional<double> RowOutput::factor() const {
  if (peak() == 0) return {};
  const double best = std::inner_product(actual.begin(), actual.end(), expected.begin(), 0.0) /
                      std::inner_product(expected.begin(), expected.end(), expected.begin(), 0.0);
  return best >= 0 && is_right(best) ? std::optional(best) : std::nullopt;
}

WrongRows::WrongRows(const AttentionProblem& problem, const Symptom& symptom)
    : p(problem),
      symptom(symptom),
      right{problem},
      number(symptom.wrong.front() / problem.value_dim),
      query(o_rows(problem).place_of(number)),
      first(under(right, number)) {}

RowOutput WrongRows::under(const Formula& formula, std::uint64_t row) const {
  const Place place = o_rows(formula.problem).place_of(row);
  const QueryGroup group{.batch = place.batch,
                         .kv_head = formula.kv_head(place.head),
                         .queries = {place},
                         .columns = p.value_dim,
                         .keys = formula.reach(place)};
  const Tolerance tolerance =
      symptom.pass == Pass::values ? Tolerance::likely : traits(symptom.pass).tolerance;
  Expected expected = bounded_output(formula, symptom.inputs, group, tolerance);
  for (std::size_t i = 0; i < expected.bounds.size(); ++i) {
    const double reach = std::abs(expected.values[i]) + expected.bounds[i];
    expected.bounds[i] += rounding_error(p.dtype_o, reach);
  }
  return {o_rows(formula.problem).read(symptom.output, place), std::move(expected.values),
          std::move(expected.bounds)};
}

bool WrongRows::explains_first(const Formula& formula) const {
  const RowOutput assumed = under(formula, number);
  return assumed.is_right() && 4 * assumed.largest_error() < first.largest_error();
}

bool WrongRows::fits_others(const Formula& formula) const {
  const Rows o = o_rows(p);
  std::vector<std::uint64_t> others{o.number_of({query.batch, query.head, 0}),
                                    o.number_of({query.batch, query.head, p.queries - 1}),
                                    o.count() - 1};
  for (const std::uint64_t index : symptom.wrong) others.push_back(index / p.value_dim);
  return std::ranges::all_of(
      others, [&](std::uint64_t row) { return row == number || under(formula, row).is_right(); });
}

std::optional<Mistake> WrongRows::best_fitting(const std::vector<Misreading>& misreadings) const {
  std::optional<Mistake> best;
  double least_error = first.largest_error();
  for (const auto& [pattern, explanation, formula] : misreadings) {
    const RowOutput assumed = under(formula, number);
    if (assumed.is_right() && 4 * assumed.largest_error() < least_error && fits_others(formula)) {
      best = Mistake{pattern, explanation};
      least_error = assumed.largest_error();
    }
  }
  return best;
}

bool WrongRows::sees(const Place& by, std::uint64_t key) const {
  if (!right.reach(by).contains(key)) return false;
  return !p.mask || symptom.inputs.at("mask").get(by.position * p.keys + key) !=
                        -std::numeric_limits<float>::infinity();
}

std::uint64_t WrongRows::keys_seen(const Place& by) const {
  std::uint64_t count = 0;
  for (std::uint64_t key = 0; key < p.keys; ++key) count += sees(by, key) ? 1 : 0;
  return count;
}

bool WrongRows::is_finite(const Place& of) const {
  return std::ranges::all_of(o_rows(p).read(symptom.output, of),
                             [](float x) { return std::isfinite(x); });
}

}  // namespace onegpu::app::attention
