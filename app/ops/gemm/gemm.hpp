// Matrix products, as the verifier sees them.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "onegpu/gemm.hpp"
#include "ops/contraction.hpp"
#include "ops/gemm/matrices.hpp"

namespace onegpu::app {

class Gemm : public Contraction {
 public:
  /// `p` is the resolved form of `given`.
  Gemm(const GemmProblem& given, const GemmProblem& p);

  [[nodiscard]] Problem problem() const override { return given_; }
  [[nodiscard]] std::vector<Tensor> inputs() const override;
  [[nodiscard]] Tensor output() const override;
  [[nodiscard]] double feedback() const override { return p_.beta; }

  void read_left(const Arrays& inputs, const Block& block, float* out) const override;
  void read_right(const Arrays& inputs, const Block& block, float* out) const override;

  [[nodiscard]] std::unique_ptr<Operation> plain() const override;
  [[nodiscard]] std::vector<PassRun> extra_passes(Mode mode) const override;
  [[nodiscard]] Tolerance tolerance(Pass pass) const override;
  [[nodiscard]] std::vector<Problem> simpler_problems() const override;

  [[nodiscard]] std::vector<std::string> shader_bindings() const override;
  [[nodiscard]] std::vector<std::uint32_t> shader_parameters() const override;

 protected:
  [[nodiscard]] const GemmProblem& resolved() const { return p_; }
  [[nodiscard]] bool holds_integer_sums() const override;
  void cancel_terms(Arrays& inputs) const override;
  [[nodiscard]] std::vector<Mistake> layout_mistakes() const override;

 private:
  [[nodiscard]] bool keeps_8_bit_data() const;
  [[nodiscard]] bool multiplies_signs() const;
  [[nodiscard]] std::uint64_t cancelling_pairs() const;

  GemmProblem given_, p_;
  Matrices a_, b_, c_;
};

/// For a problem with experts.
std::unique_ptr<Operation> make_routed_gemm(const GemmProblem& problem);

}  // namespace onegpu::app
