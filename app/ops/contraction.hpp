// GEMM and convolution are both, for each plane of the output, a Formula. They differ in how its
// two matrices are read from their tensors.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "ops/formula.hpp"
#include "ops/micro_kernel.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {

using Phase = std::array<std::uint64_t, 3>;

class Contraction : public Operation {
 public:
  explicit Contraction(Formula formula) : formula_(std::move(formula)) {}
  [[nodiscard]] const Formula& formula() const { return formula_; }

  /// These write a block of the left (rows x depth) or right (depth x columns) matrix, densely.
  virtual void read_left(const Arrays& inputs, const Block& block, float* out) const = 0;
  virtual void read_right(const Arrays& inputs, const Block& block, float* out) const = 0;
  /// A sum has only the terms whose phase is that of its column, as a stride lets only some taps
  /// reach a pixel. The right matrix is zero at the others, but they are not multiplied.
  [[nodiscard]] virtual Phase phase_of_term(std::uint64_t /*k*/) const { return {}; }
  [[nodiscard]] virtual Phase phase_of_column(std::uint64_t /*column*/) const { return {}; }

  // In contraction.cpp.
  [[nodiscard]] double flops() const override;
  [[nodiscard]] Extent shader_grid() const override;
  [[nodiscard]] Extent extent() const override { return formula_.extent; }
  [[nodiscard]] std::unique_ptr<Reference> reference(const Arrays& inputs) const override;
  [[nodiscard]] double reference_cost() const override;
  [[nodiscard]] Checksums checksums(const Arrays& inputs) const override;

  // In contraction_passes.cpp.
  [[nodiscard]] std::vector<PassRun> extra_passes(Mode mode) const override;
  void shape_data(PassRun run, Arrays& inputs) const override;
  [[nodiscard]] Tolerance tolerance(Pass pass) const override;
  [[nodiscard]] std::vector<OtherReference> fixed_epilogues() const override;
  [[nodiscard]] OtherReference flushing_reference() const override;

  // In contraction_mistakes.cpp, but for the guesses, which are in term_mistakes.cpp.
  [[nodiscard]] std::vector<Mistake> mistakes() const override;
  [[nodiscard]] std::vector<Mistake> guessed_mistakes(
      const Arrays& inputs, const Block& block, std::span<const double> shortfalls) const override;
  [[nodiscard]] std::vector<Mistake> subtle_mistakes() const override;

  /// The reference of its formula after `change`.
  [[nodiscard]] OtherReference reference_if(const std::function<void(Formula&)>& change) const;

 protected:
  /// Whether the output's type holds every sum of Pass::integers.
  [[nodiscard]] virtual bool holds_integer_sums() const = 0;
  /// Makes so many terms of Pass::integers cancel in pairs that the output's type holds the rest.
  virtual void cancel_terms(Arrays& inputs) const = 0;
  /// Mistakes about the order in which tensors are stored.
  [[nodiscard]] virtual std::vector<Mistake> layout_mistakes() const = 0;

 private:
  Formula formula_;
};

/// Of `formula`, on the matrices that the operation reads.
std::unique_ptr<Reference> contraction_reference(const Contraction& operation, Formula formula,
                                                 const Arrays& inputs, VectorLevel level);

}  // namespace onegpu::app
