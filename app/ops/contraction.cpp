#include "ops/contraction.hpp"

#include <algorithm>
#include <vector>

namespace onegpu::app {
namespace {

/// Reading, bounding and comparing one element takes about as long as this many multiply-adds.
constexpr double element_overhead = 128;
/// With fewer rows than this, the time goes into reading the right matrix.
constexpr double rows_to_hide_reading = 32;
/// Checksums read the whole right matrix. With many phases, that is nearly all zeros and can cost
/// far more than the product itself.
constexpr double most_phased_elements = 0x1p34;

/// As for a dense product, with a plane of the right matrix for each expert that has rows.
void add_routed_product(const Contraction& operation, const Arrays& inputs,
                        const Checksums& weights, Checksums& sums) {
  const Formula& formula = operation.formula();
  const Extent whole = formula.extent;
  const std::uint64_t depth = formula.depth;
  std::vector<std::uint64_t> experts(whole.rows);
  for (std::uint64_t i = 0; i < whole.rows; ++i) experts[i] = formula.right_plane(inputs, 0, i);
  std::ranges::sort(experts);
  experts.erase(std::ranges::unique(experts).begin(), experts.end());
  std::vector<float> terms(depth);
  const auto each_left_element = [&](auto visit) {
    for (std::uint64_t row = 0; row < whole.rows; ++row) {
      const auto expert = std::ranges::lower_bound(experts, formula.right_plane(inputs, 0, row));
      const std::uint64_t start = (expert - experts.begin()) * depth;
      operation.read_left(inputs, {0, row, 0, 1, depth}, terms.data());
      for (std::uint64_t k = 0; k < depth; ++k) visit(row, start + k, terms[k]);
    }
  };

  const Extent right{experts.size(), depth, whole.columns};
  Checksums factors = Checksums::zeros(right);
  each_left_element(
      [&](auto row, auto term, double x) { factors.rows[term] += weights.rows[row] * x; });
  for (std::uint64_t j = 0; j < factors.columns.size(); ++j) {
    factors.columns[j] = weights.columns[j % whole.columns];
  }
  const BlockReader right_reader = [&](Block block, float* out) {
    block.plane = experts[block.plane];
    operation.read_right(inputs, block, out);
  };
  Checksums inner = Checksums::zeros(right);
  add_products(right, right_reader, factors, inner);
  each_left_element([&](auto row, auto term, double x) { sums.rows[row] += x * inner.rows[term]; });
  for (std::uint64_t j = 0; j < inner.columns.size(); ++j) {
    sums.columns[j % whole.columns] += inner.columns[j];
  }
}

}  // namespace

double Contraction::flops() const {
  if (formula_.alpha == 0) return 0;
  return 2 * static_cast<double>(formula_.extent.size()) * static_cast<double>(formula_.depth);
}

/// The output's last two axes, and the rest.
Extent Contraction::shader_grid() const {
  const Shape shape = output().shape;
  const std::uint64_t rows = shape.at(shape.size() - 2);
  return {element_count(shape) / (rows * shape.back()), rows, shape.back()};
}

std::unique_ptr<Reference> Contraction::reference(const Arrays& inputs) const {
  return contraction_reference(*this, formula_, inputs, best_vector_level());
}

OtherReference Contraction::reference_if(const std::function<void(Formula&)>& change) const {
  Formula changed = formula_;
  change(changed);
  return [this, changed](const Arrays& inputs) {
    return contraction_reference(*this, changed, inputs, best_vector_level());
  };
}

double Contraction::reference_cost() const {
  // Neighbouring rows seldom have the same expert.
  const std::uint64_t rows = formula_.routed ? 1 : extent().rows;
  const auto thinnest = static_cast<double>(std::min(rows, extent().columns));
  return element_overhead +
         static_cast<double>(formula_.depth) * std::max(1.0, rows_to_hide_reading / thinnest);
}

Checksums Contraction::checksums(const Arrays& inputs) const {
  if (!formula_.is_plain() || !holds_integer_sums() || !formula_.sums_signs_exactly()) return {};
  const Extent whole = extent();
  const double right_elements =
      static_cast<double>(whole.planes * whole.columns) * static_cast<double>(formula_.depth);
  if (formula_.phases > 1 && right_elements > most_phased_elements) return {};
  const Checksums weights = checksum_weights(whole);
  Checksums sums = Checksums::zeros(whole);
  for (const Addend& addend : formula_.addends) {
    const BlockReader read = [&](const Block& block, float* out) {
      for (std::uint64_t i = 0; i < block.rows; ++i) {
        addend.read(inputs, whole, block, i, out + i * block.columns);
      }
    };
    add_products(whole, read, weights, sums);
  }
  if (formula_.alpha == 0) return sums;
  if (formula_.routed) {
    add_routed_product(*this, inputs, weights, sums);
    return sums;
  }

  // (L R) w = L (R w) and v (L R) = (v L) R, so the product itself is never formed.
  const Extent left{whole.planes, whole.rows, formula_.depth};
  const Extent right{whole.planes, formula_.depth, whole.columns};
  const BlockReader left_reader = [&](const Block& b, float* out) { read_left(inputs, b, out); };
  const BlockReader right_reader = [&](const Block& b, float* out) { read_right(inputs, b, out); };
  Checksums inner = Checksums::zeros({whole.planes, formula_.depth, formula_.depth});
  add_products(right, right_reader, {.columns = weights.columns}, inner);
  add_products(left, left_reader, {.rows = weights.rows}, inner);
  add_products(left, left_reader, {.columns = std::move(inner.rows)}, sums);
  add_products(right, right_reader, {.rows = std::move(inner.columns)}, sums);
  return sums;
}

}  // namespace onegpu::app
