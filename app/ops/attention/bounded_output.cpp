// The weighted sums of V, and their bounds. docs/internals/error-bounds.md derives those.
#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <span>
#include <utility>

#include "ops/attention/formula.hpp"
#include "ops/attention/passes.hpp"
#include "ops/attention/softmax.hpp"
#include "ops/epilogue.hpp"
#include "ops/product_sums.hpp"

namespace onegpu::app::attention {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

class WeightedSums {
 public:
  WeightedSums(const Formula& formula, const Arrays& inputs, const QueryGroup& group,
               Tolerance tolerance)
      : p_(formula.problem),
        group_(group),
        tolerance_(tolerance),
        rounding_(p_),
        v_(v_slice(p_)),
        sums_(fused_kernel(best_vector_level())),
        magnitudes_(sums_),
        errors_(sums_),
        terms_(group.queries.size()),
        partial_sums_(group.queries.size() * group.columns),
        non_finite_(partial_sums_.size()) {
    for (Scores& scores : scores_of(formula, inputs, group))
      rows_.emplace_back(std::move(scores), rounding_, tolerance);
    for (auto* sums : {&sums_, &magnitudes_, &errors_})
      sums->reset({.rows = rows_.size(), .columns = group.columns});
    for (std::uint64_t first = group.keys.begin; first < group.keys.end; first += slice_keys) {
      const KeyRange slice{first, std::min(first + slice_keys, group.keys.end)};
      read_values(inputs.at("v"), slice);
      if (take_weights(slice)) add_products(slice);
    }
  }

  [[nodiscard]] Expected output() const {
    Expected expected;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::uint64_t column = 0; column < group_.columns; ++column) {
        const Bounded element = finish(row, column);
        expected.values.push_back(element.value);
        expected.bounds.push_back(element.bound);
        expected.magnitudes.push_back(magnitudes_.at(row, column) /
                                      std::max(1.0, rows_[row].total().value));
      }
    }
    return expected;
  }

 private:
  /// Inf and NaN are kept apart, since they must not reach a query that does not see them. A
  /// few huge values can overflow a sum before the maximum comes that takes their weight.
  void read_values(const Array& v, const KeyRange& slice) {
    v_.values.resize(slice.size() * p_.value_dim);
    v_rows(p_).read(v, {group_.batch, group_.kv_head, slice.begin}, slice.size(), v_.values.data());
    const auto is_extreme = [limit = largest_sum() / 64](float x) {
      return !(std::abs(x) < limit);
    };
    const bool has_extremes = std::ranges::count_if(v_.values, is_extreme) > 0;
    for (std::size_t i = 0; has_extremes && i < v_.values.size(); ++i) {
      if (std::isfinite(v_.values[i])) {
        may_overflow_ = may_overflow_ || is_extreme(v_.values[i]);
        continue;
      }
      const float value = std::exchange(v_.values[i], 0);
      const std::uint64_t column = i % p_.value_dim - group_.column;
      for (std::size_t row = 0; column < group_.columns && row < rows_.size(); ++row) {
        if (rows_[row].sees(slice.begin + i / p_.value_dim - group_.keys.begin))
          non_finite_[row * group_.columns + column] += value;
      }
    }
    has_values_.clear();
    for (std::uint64_t key = 0; key < slice.size(); ++key) {
      const auto row = std::span(v_.values).subspan(key * p_.value_dim, p_.value_dim);
      has_values_.push_back(std::ranges::any_of(row, [](float x) { return x != 0; }));
    }
  }

  /// Returns whether any product is not 0.
  bool take_weights(const KeyRange& slice) {
    weights_.resize(rows_.size() * slice.size());
    weight_errors_.resize(weights_.size());
    bool any = false;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      for (std::uint64_t key = 0; key < slice.size(); ++key) {
        const Weight weight = rows_[row].take(slice.begin + key - group_.keys.begin);
        weights_[row * slice.size() + key] = weight.value;
        weight_errors_[row * slice.size() + key] = weight.error;
        if (!has_values_[key] || weight.value + weight.error == 0) continue;
        ++terms_[row];
        any = true;
      }
    }
    return any;
  }

  void add_products(const KeyRange& slice) {
    const auto add = [&](ProductSums<double>& sums, const std::vector<double>& left,
                         const std::vector<float>& right) {
      columns_.resize(slice.size() * group_.columns);
      for (std::uint64_t key = 0; key < slice.size(); ++key) {
        std::copy_n(&right[key * p_.value_dim + group_.column], group_.columns,
                    &columns_[key * group_.columns]);
      }
      sums.add<double>({left.data(), columns_.data(), slice.size()}, std::identity(),
                       std::identity());
    };
    v_.measure();
    add(sums_, weights_, v_.values);
    add(magnitudes_, weights_, v_.magnitudes);
    add(errors_, weight_errors_, v_.magnitudes);
    if (!v_.losses.empty()) {
      std::ranges::transform(weights_, weight_errors_, weights_.begin(), std::plus());
      add(errors_, weights_, v_.losses);
    }
    for (std::size_t at = 0; tolerance_ == Tolerance::likely && at < partial_sums_.size(); ++at) {
      const double sum = sums_.at(at / group_.columns, at % group_.columns);
      partial_sums_[at] = std::max(partial_sums_[at], std::abs(sum));
    }
  }

  [[nodiscard]] Bounded finish(std::size_t row, std::uint64_t column) const {
    const Softmax& softmax = rows_[row];
    if (softmax.sees_nothing()) return {0, softmax.largest_score() == infinity ? infinity : 0};
    if (softmax.is_undefined()) return {std::numeric_limits<double>::quiet_NaN(), 0};
    if (const double special = non_finite_[row * group_.columns + column]; special != 0)
      return {special, infinity};
    const double value = sums_.at(row, column) / softmax.total().value;
    const double bound = tolerance_ == Tolerance::integers ? bound_of_counts(softmax, value)
                                                           : bound_of(row, column, value);
    return {value, softmax.may_overflow() || std::isnan(bound) ? infinity : bound};
  }

  /// The relative error of the softmax's sum: by its additions, and by its rescalings.
  static double total_error(const Softmax& softmax) {
    return unit_roundoff * (4 * (softmax.weighty_keys() + 4) + softmax.rescalings());
  }

  /// That of dividing by it, and of merging the parts of a split by their logarithms.
  static double merging_error(const Softmax& softmax) {
    return unit_roundoff * (128 + 4 * std::abs(softmax.largest_score()));
  }

  [[nodiscard]] double bound_of_counts(const Softmax& softmax, double value) const {
    const double relative = 2 * rounding_.relative() + total_error(softmax) +
                            merging_error(softmax) + (sums_in_f16() ? 0x1p-9 : 0);
    return 0.25 * counted_value / softmax.total().value + relative * std::abs(value);
  }

  [[nodiscard]] double bound_of(std::size_t row, std::uint64_t column, double value) const {
    const Softmax& softmax = rows_[row];
    const double terms = terms_[row];
    const double magnitude = magnitudes_.at(row, column) + errors_.at(row, column);
    const double partial = partial_sums_[row * group_.columns + column];
    double additions = 4 * (terms + 4) * unit_roundoff * magnitude;
    if (tolerance_ == Tolerance::likely)
      additions = std::min(additions, 4 * unit_roundoff * (terms * partial + 64 * magnitude));
    double error = errors_.at(row, column) + softmax.total().error * std::abs(value) + additions +
                   (softmax.rescalings() * unit_roundoff + merging_error(softmax)) * magnitude +
                   terms * 0x1p-125 * (1 + magnitude);
    const double lost_in_f16 = sums_in_f16() ? (terms + softmax.rescalings()) * 0x1p-11 : 0;
    if (sums_in_f16()) error += lost_in_f16 * magnitude + terms * 0x1p-13;
    const double relative = total_error(softmax);
    if (may_overflow_ || magnitude > largest_sum() || lost_in_f16 > 1 || relative > 0.5)
      return infinity;
    return (error / softmax.least_total() + relative * std::abs(value)) / (1 - relative);
  }

  [[nodiscard]] bool sums_in_f16() const { return p_.accumulate == DType::f16; }
  [[nodiscard]] float largest_sum() const {
    return sums_in_f16() ? InputRounding::largest_f16 : std::numeric_limits<float>::max();
  }

  const AttentionProblem& p_;
  const QueryGroup& group_;
  Tolerance tolerance_;
  WeightRounding rounding_;
  std::vector<Softmax> rows_;
  // Of the slice.
  InputSlice v_;
  std::vector<bool> has_values_;
  std::vector<float> columns_;
  std::vector<double> weights_, weight_errors_;
  // Of the keys so far.
  ProductSums<double> sums_, magnitudes_, errors_;
  std::vector<double> terms_;         ///< For each query, the keys whose products are not all 0.
  std::vector<double> partial_sums_;  ///< The largest magnitude of each.
  std::vector<double> non_finite_;
  bool may_overflow_ = false;
};

}  // namespace

Expected bounded_output(const Formula& formula, const Arrays& inputs, const QueryGroup& group,
                        Tolerance tolerance) {
  return WeightedSums(formula, inputs, group, tolerance).output();
}

}  // namespace onegpu::app::attention
