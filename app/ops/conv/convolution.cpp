#include "ops/conv/convolution.hpp"

#include <algorithm>
#include <utility>

#include "onegpu/detail/rounding.hpp"
#include "ops/shader_parameters.hpp"
#include "ops/simpler.hpp"

namespace onegpu::app {
namespace {

Formula completed(Formula formula, const ConvProblem& p) {
  // Only a matrix has runs of 32 terms.
  formula.narrow_to = permits_f16(p.narrow_to) ? Narrowing::f16 : p.narrow_to;
  formula.accumulate = p.accumulate;
  formula.activation = p.activation;
  if (p.bias) formula.addends.push_back({"bias", Addend::Per::row});
  if (p.residual) formula.addends.push_back({"residual", Addend::Per::element});
  return formula;
}

void remove_depth(ConvProblem& p) {
  p.depth.reset();
  p.kernel_d = p.stride_d = p.dilation_d = 1;
  p.pad_front = p.pad_back = p.output_pad_d = 0;
}

}  // namespace

Convolution::Convolution(const ConvProblem& problem, const Geometry& geometry, Formula sums)
    : Contraction(completed(std::move(sums), problem)), given_(problem), geometry_(geometry) {}

const Images& Convolution::written() const {
  if (given_.direction == ConvDirection::forward) return geometry_.y;
  return given_.direction == ConvDirection::backward_data ? geometry_.x : geometry_.w;
}

std::vector<Images> Convolution::factors() const {
  const Geometry& g = geometry_;
  if (given_.direction == ConvDirection::forward) return {g.x, g.w};
  if (given_.direction == ConvDirection::backward_data) return {g.y, g.w};
  return {g.x, g.y};
}

std::vector<Tensor> Convolution::inputs() const {
  std::vector<Tensor> tensors;
  for (const Images& factor : factors()) tensors.push_back(factor.tensor());
  Images residual = geometry_.y;
  residual.name = "residual";
  residual.offset = given_.offset_residual;
  if (given_.bias) {
    tensors.push_back({"bias",
                       given_.type_y(),
                       {given_.out_channels},
                       Layout::dense(given_.out_channels, given_.offset_bias)});
  }
  if (given_.residual) tensors.push_back(residual.tensor());
  return tensors;
}

/// Every direction multiplies each element of the small tensor by each weight of one filter.
double Convolution::flops() const {
  const Images& small = geometry_.small();
  return 2 * static_cast<double>(small.count * small.channels * small.pixels()) *
         static_cast<double>(geometry_.large_group() * geometry_.taps());
}

std::unique_ptr<Operation> Convolution::plain() const {
  ConvProblem p = given_;
  p.activation = {};
  return make_operation(p);
}

std::vector<Problem> Convolution::simpler_problems() const {
  using P = ConvProblem;
  Simpler simpler(given_);
  simpler.reset(&P::activation, &P::residual, &P::bias, &P::auto_pad);
  simpler.add(remove_depth);
  simpler.reset(&P::output_pad_h, &P::output_pad_w, &P::output_pad_d, &P::pad_top, &P::pad_left,
                &P::pad_bottom, &P::pad_right, &P::pad_front, &P::pad_back, &P::dilation_h,
                &P::dilation_w, &P::dilation_d, &P::stride_h, &P::stride_w, &P::stride_d,
                &P::offset_x, &P::offset_w, &P::offset_y, &P::offset_bias, &P::offset_residual);
  simpler.add([](P& p) {
    const std::uint64_t groups = divide_up(p.groups, 2);
    p.in_channels = p.in_channels / p.groups * groups;
    p.out_channels = p.out_channels / p.groups * groups;
    p.groups = groups;
  });
  if (given_.depth) {
    simpler.add([](P& p) { p.depth = divide_up(p.depth.value_or(1), 2); });
    simpler.add([](P& p) { p.depth = p.depth.value_or(1) - 1; });
  }
  simpler.reduce({&P::batch, &P::in_channels, &P::out_channels, &P::height, &P::width, &P::kernel_h,
                  &P::kernel_w, &P::kernel_d});
  return simpler.problems();
}

/// The weights' last two axes are too short to fill a workgroup.
Extent Convolution::shader_grid() const {
  const Images& w = geometry_.w;
  return &written() == &w ? Extent{1, w.count, w.channels * w.pixels()}
                          : Contraction::shader_grid();
}

std::vector<std::string> Convolution::shader_bindings() const {
  return {geometry_.x.name, geometry_.w.name, geometry_.y.name, "bias", "residual"};
}

std::vector<std::uint32_t> Convolution::shader_parameters() const {
  const ConvProblem p = resolve(given_);
  const auto [out_depth, out_height, out_width] = geometry_.y.sizes;
  return parameter_words(p.batch, p.in_channels, p.height, p.width, p.out_channels, out_height,
                         out_width, p.kernel_h, p.kernel_w, p.stride_h, p.stride_w, p.dilation_h,
                         p.dilation_w, p.pad_top, p.pad_left, p.groups, p.bias, p.residual,
                         p.activation.kind, p.activation.first, p.activation.second, p.layout,
                         p.direction, p.transposed, p.depth.value_or(1), out_depth, p.kernel_d,
                         p.stride_d, p.dilation_d, p.pad_front);
}

/// The pairs of positions of the summed axis whose terms cancel. One pair at least stays free.
std::uint64_t Convolution::cancelling_pairs() const {
  const std::uint64_t length = summed_axis().length;
  const std::uint64_t terms_each = formula().depth / length;
  const std::uint64_t free =
      std::max<std::uint64_t>(2, most_signs_within(formula().output) / terms_each);
  return length > free ? divide_up(length - free, 2) : 0;
}

bool Convolution::holds_integer_sums() const {
  const std::uint64_t length = summed_axis().length;
  return (length - 2 * cancelling_pairs()) * (formula().depth / length) <=
         most_signs_within(formula().output);
}

void Convolution::cancel_terms(Arrays& inputs) const {
  const SummedAxis axis = summed_axis();
  const std::uint64_t pairs = cancelling_pairs();
  mirror_ends(inputs.at(formula().right.tensor), axis.length, axis.right_step, pairs, 1);
  mirror_ends(inputs.at(formula().left.tensor), axis.length, axis.left_step, pairs, -1);
}

}  // namespace onegpu::app
