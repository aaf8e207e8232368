// What convolutions share, whichever tensor they write. direction_loops.cpp has the sums of each.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ops/contraction.hpp"
#include "ops/conv/geometry.hpp"

namespace onegpu::app {

/// The outermost axis that is summed over, along which Pass::integers can make terms cancel.
struct SummedAxis {
  std::uint64_t length;
  std::uint64_t left_step, right_step;  ///< Elements from one position to the next, in each factor.
};

class Convolution : public Contraction {
 public:
  /// `sums` lacks what the problem says of precision and of the epilogue.
  Convolution(const ConvProblem& problem, const Geometry& geometry, Formula sums);

  [[nodiscard]] Problem problem() const override { return given_; }
  [[nodiscard]] std::vector<Tensor> inputs() const override;
  [[nodiscard]] Tensor output() const override { return written().tensor(); }
  [[nodiscard]] double flops() const override;
  [[nodiscard]] std::unique_ptr<Operation> plain() const override;
  [[nodiscard]] std::vector<Problem> simpler_problems() const override;
  [[nodiscard]] Extent shader_grid() const override;
  [[nodiscard]] std::vector<std::string> shader_bindings() const override;
  [[nodiscard]] std::vector<std::uint32_t> shader_parameters() const override;

  // In mistakes.cpp.
  [[nodiscard]] std::vector<Region> regions() const override;
  [[nodiscard]] Array load(const Tensor& tensor, const std::string& path) const override;

 protected:
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  [[nodiscard]] virtual SummedAxis summed_axis() const = 0;

 private:
  [[nodiscard]] const Images& written() const;
  /// The two that are multiplied.
  [[nodiscard]] std::vector<Images> factors() const;
  [[nodiscard]] std::uint64_t cancelling_pairs() const;
  [[nodiscard]] bool holds_integer_sums() const override;
  void cancel_terms(Arrays& inputs) const override;
  [[nodiscard]] std::vector<Mistake> layout_mistakes() const override;

  ConvProblem given_;
  Geometry geometry_;
};

/// The geometry is the problem's own, or what a mistaken kernel takes it for.
std::unique_ptr<Operation> make_convolution(const ConvProblem& problem, const Geometry& geometry);

}  // namespace onegpu::app
