#include "ops/gemm/routing_mistakes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

namespace onegpu::app {
namespace {

/// A row that was lost or misrouted is wrong nearly everywhere, so its first columns show it.
constexpr std::uint64_t columns_looked_at = 16;
/// Each costs a look at every expert.
constexpr std::size_t most_rows_traced = 8;

/// The rows of an output, each of which belongs to one entry of `ids`.
class RoutedRows {
 public:
  RoutedRows(const GemmProblem& problem, const Arrays& inputs, const Array& output,
             Tolerance tolerance)
      : p_(problem),
        inputs_(inputs),
        ids_(inputs.at("ids")),
        output_(output),
        tolerance_(tolerance) {}

  [[nodiscard]] bool agrees(std::uint64_t row, Reference& reference) const {
    const std::uint64_t columns = std::min(p_.n, columns_looked_at);
    Expected expected;
    reference.evaluate({0, row, 0, 1, columns}, tolerance_, expected);
    for (std::uint64_t j = 0; j < columns; ++j) {
      const double value = expected.values[j];
      const double bound = tolerance_ == Tolerance::none ? 0 : expected.bounds[j];
      const double allowed = bound + rounding_error(output_.element(), std::abs(value) + bound);
      const double error = std::abs(output_.exact(row * p_.n + j) - value);
      if (std::isfinite(value) && !(error <= allowed)) return false;
    }
    return true;
  }

  /// It holds what it held before the call, or what a sum of zero gives before an activation.
  [[nodiscard]] bool is_blank(std::uint64_t row) const {
    const auto is_everywhere = [&](auto value_at) {
      for (std::uint64_t j = 0; j < p_.n; ++j) {
        const std::uint64_t at = row * p_.n + j;
        if (output_.bits(at) != poison(output_.element()) && output_.get(at) != value_at(j))
          return false;
      }
      return true;
    };
    const auto before = [&](std::uint64_t j) {
      return p_.beta != 0 ? inputs_.at("c").get(row * p_.n + j) : 0;
    };
    const auto addends = [&](std::uint64_t j) {
      return p_.beta * before(j) + (p_.bias ? inputs_.at("bias").get(expert(row) * p_.n + j) : 0);
    };
    return is_everywhere([](auto /*j*/) { return 0.0F; }) || is_everywhere(before) ||
           is_everywhere(addends);
  }

  [[nodiscard]] std::uint64_t expert(std::uint64_t row) const { return ids_.bits(row); }

  [[nodiscard]] bool shares_expert_in_token(std::uint64_t row) const {
    const std::uint64_t first = row - row % p_.experts_used;
    for (std::uint64_t other = first; other < first + p_.experts_used; ++other) {
      if (other != row && expert(other) == expert(row)) return true;
    }
    return false;
  }

  [[nodiscard]] std::string name(std::uint64_t row) const {
    return fmt::format("c[{}, {}]", row / p_.experts_used, row % p_.experts_used);
  }
  [[nodiscard]] std::uint64_t count() const { return ids_.size(); }

 private:
  const GemmProblem& p_;
  const Arrays& inputs_;
  const Array& ids_;
  const Array& output_;
  Tolerance tolerance_;
};

struct Load {
  std::uint64_t rows = 0, computed = 0;
};

std::optional<Mistake> beyond_capacity(const RoutedRows& rows,
                                       const std::vector<std::uint64_t>& lost) {
  std::map<std::uint64_t, Load> loads;
  for (std::uint64_t row = 0; row < rows.count(); ++row) {
    Load& load = loads[rows.expert(row)];
    ++load.rows;
    if (!std::ranges::binary_search(lost, row)) ++load.computed;
  }
  const auto& [fullest, most] =
      *std::ranges::max_element(loads, {}, [](const auto& entry) { return entry.second.rows; });
  const std::uint64_t capacity = most.computed;
  const auto fits = [&](const auto& entry) {
    return entry.second.computed == std::min(entry.second.rows, capacity);
  };
  // One missing row may as well be the last of a loop.
  if (capacity == 0 || most.rows < capacity + 2 || !std::ranges::all_of(loads, fits)) return {};
  return Mistake{"beyond-capacity",
                 fmt::format("no expert computed more than {} of its rows, but expert {} has {}",
                             capacity, fullest, most.rows)};
}

Mistake lost_rows(const RoutedRows& rows, const std::vector<std::uint64_t>& lost) {
  const std::string first =
      fmt::format("{} of expert {}", rows.name(lost.front()), rows.expert(lost.front()));
  if (std::ranges::all_of(lost, [&](auto row) { return rows.shares_expert_in_token(row); })) {
    return {"repeated-expert", "a token that has an expert twice lacks a row, such as " + first};
  }
  if (auto mistake = beyond_capacity(rows, lost)) return *mistake;
  return {"lost-rows", fmt::format("no product reached {} of the {} rows, the first {}",
                                   lost.size(), rows.count(), first)};
}

std::optional<Mistake> wrong_expert(const Contraction& operation, std::uint64_t experts,
                                    const Arrays& inputs, const RoutedRows& rows,
                                    const std::vector<std::uint64_t>& wrong) {
  Arrays rerouted = clone(inputs);
  const auto reference = operation.reference(rerouted);
  const auto expert_taken = [&](std::uint64_t row) -> std::optional<std::uint64_t> {
    for (std::uint64_t expert = 0; expert < experts; ++expert) {
      rerouted.at("ids").set_bits(row, static_cast<std::uint32_t>(expert));
      if (rows.agrees(row, *reference)) return expert;
    }
    return {};
  };
  const std::size_t traced = std::min(wrong.size(), most_rows_traced);
  for (std::size_t i = 1; i < traced; ++i) {
    if (!expert_taken(wrong[i * wrong.size() / traced])) return {};
  }
  const std::optional<std::uint64_t> taken = expert_taken(wrong.front());
  if (!taken) return {};
  return Mistake{
      "wrong-expert",
      fmt::format("{} of the {} rows went to another expert: {} to {} in place of {}", wrong.size(),
                  rows.count(), rows.name(wrong.front()), *taken, rows.expert(wrong.front()))};
}

}  // namespace

std::optional<Mistake> routing_mistake(const Contraction& operation, const GemmProblem& problem,
                                       const Arrays& inputs, const Array& output,
                                       Reference& reference, Tolerance tolerance) {
  // With fewer columns, a wrong row can fit any of these by chance.
  if (problem.n < 4) return {};
  const RoutedRows rows(problem, inputs, output, tolerance);
  std::vector<std::uint64_t> lost;
  std::vector<std::uint64_t> others;
  for (std::uint64_t row = 0; row < rows.count(); ++row) {
    if (!rows.agrees(row, reference)) (rows.is_blank(row) ? lost : others).push_back(row);
  }
  if (!lost.empty()) {
    const bool says_all = others.empty() && lost.size() < rows.count();
    return says_all ? std::optional(lost_rows(rows, lost)) : std::nullopt;
  }
  if (others.empty()) return {};
  return wrong_expert(operation, *problem.experts, inputs, rows, others);
}

}  // namespace onegpu::app
