// GEMM and convolution are both, for each plane of the output, the product of a left and a right
// matrix followed by an epilogue. They differ in how those matrices are read from their tensors.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ops/micro_kernel.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

/// A tensor that is scaled and added to the product.
struct Addend {
  enum class Per { element, row, column };
  std::string tensor;
  Per per = Per::element;  ///< Values per row repeat once the tensor is used up.
  float scale = 1;

  /// Its values for the block's row `i`, not yet scaled.
  void read(const Arrays& inputs, const Extent& whole, const Block& block, std::uint64_t i,
            float* out) const;
};

/// output = activation(alpha * left * right + addends)
struct Formula {
  Extent extent;
  std::uint64_t depth = 0;  ///< The terms of each sum.
  Element factors = Element::f32;
  float alpha = 1;  ///< With 0, the factors are not read.
  std::vector<Addend> addends;
  Activation activation;
};

/// The terms of each sum that are not zero in Pass::probe.
inline constexpr std::uint64_t probe_terms = 4;

class Contraction : public Operation {
 public:
  explicit Contraction(Formula formula) : formula_(std::move(formula)) {}
  [[nodiscard]] const Formula& formula() const { return formula_; }

  /// These write a block of the left (rows x depth) or right (depth x columns) matrix, densely.
  virtual void read_left(const Arrays& inputs, const Block& block, float* out) const = 0;
  virtual void read_right(const Arrays& inputs, const Block& block, float* out) const = 0;

  [[nodiscard]] Extent extent() const override { return formula_.extent; }
  [[nodiscard]] double flops() const override;
  [[nodiscard]] std::unique_ptr<Reference> reference(const Arrays& inputs) const override;
  [[nodiscard]] double reference_cost() const override;
  [[nodiscard]] std::vector<Pass> extra_passes(Mode mode) const override;
  [[nodiscard]] Checksums checksums(const Arrays& inputs) const override;

 protected:
  /// Whether the output's type holds every sum of Pass::integers.
  [[nodiscard]] virtual bool holds_integer_sums() const = 0;

 private:
  Formula formula_;
};

std::unique_ptr<Reference> contraction_reference(const Contraction& operation, const Arrays& inputs,
                                                 VectorLevel level);

/// Zeroes each term k of each row for which `keep(row, k)` is false. The array holds matrices of
/// `rows` x `depth`, or if `transposed`, of `depth` x `rows`.
void zero_terms(Array& left, std::uint64_t rows, std::uint64_t depth, bool transposed,
                const std::function<bool(std::uint64_t row, std::uint64_t k)>& keep);
/// Leaves probe_terms terms in each row, at other places from row to row.
void keep_probe_terms(Array& left, std::uint64_t rows, std::uint64_t depth, bool transposed);
/// The mistake of ending each sum one term early.
Mistake last_term_dropped(std::string left, std::uint64_t rows, std::uint64_t depth,
                          bool transposed);

}  // namespace onegpu::app
