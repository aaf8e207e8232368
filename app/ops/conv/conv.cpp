// Convolutions, as the verifier sees them. A plane is one group of one image: its rows are output
// channels, its columns are output pixels, and its terms run over (channel, row, column).
#include "onegpu/conv.hpp"

#include <algorithm>

#include "ops/contraction.hpp"
#include "ops/parallel.hpp"
#include "ops/shader_parameters.hpp"
#include "ops/simpler.hpp"

namespace onegpu::app {
namespace {

/// One spatial axis.
struct Axis {
  std::uint64_t input, output, kernel, stride, dilation, pad;

  /// The input position of a tap. In the padding, it is `input` or more.
  [[nodiscard]] std::uint64_t source(std::uint64_t position, std::uint64_t tap) const {
    return position * stride + tap * dilation - pad;
  }
  [[nodiscard]] bool reaches_padding(std::uint64_t position) const {
    return source(position, 0) >= input || source(position, kernel - 1) >= input;
  }
  /// The first output position at which the tap lies `start` or more into the padded input.
  [[nodiscard]] std::uint64_t first_from(std::uint64_t start, std::uint64_t tap) const {
    return start > tap * dilation ? ceil_div(start - tap * dilation, stride) : 0;
  }
};

Formula formula_of(const ConvProblem& p, ImageSize out) {
  Formula formula{.extent = {p.batch * p.groups, p.out_channels / p.groups, out.height * out.width},
                  .depth = p.in_channels / p.groups * p.kernel_h * p.kernel_w,
                  .left = {"w", p.type_w(), p.out_channels},
                  .right = {"x", p.type_x()},
                  .output = p.type_y(),
                  .narrow_to = p.narrow_to,
                  .accumulate = p.accumulate,
                  .activation = p.activation};
  if (p.bias) formula.addends.push_back({"bias", Addend::Per::row});
  if (p.residual) formula.addends.push_back({"residual", Addend::Per::element});
  return formula;
}

Tensor dense_tensor(std::string name, DType type, const Shape& shape, std::uint64_t offset) {
  return {std::move(name), type, shape, Layout::dense(element_count(shape), offset)};
}

class Conv final : public Contraction {
 public:
  Conv(const ConvProblem& given, const ConvProblem& p, ImageSize out)
      : Contraction(formula_of(p, out)),
        given_(given),
        p_(p),
        y_{p.height, out.height, p.kernel_h, p.stride_h, p.dilation_h, p.pad_top},
        x_{p.width, out.width, p.kernel_w, p.stride_w, p.dilation_w, p.pad_left},
        channels_(p.in_channels / p.groups),
        taps_(p.kernel_h * p.kernel_w) {}

  [[nodiscard]] Problem problem() const override { return given_; }

  [[nodiscard]] std::vector<Tensor> inputs() const override {
    std::vector<Tensor> tensors{
        dense_tensor("x", p_.type_x(), {p_.batch, p_.in_channels, p_.height, p_.width},
                     p_.offset_x),
        dense_tensor("w", p_.type_w(), {p_.out_channels, channels_, p_.kernel_h, p_.kernel_w},
                     p_.offset_w)};
    if (p_.bias) {
      tensors.push_back(dense_tensor("bias", p_.type_y(), {p_.out_channels}, p_.offset_bias));
    }
    if (p_.residual) {
      tensors.push_back(dense_tensor("residual", p_.type_y(), output().shape, p_.offset_residual));
    }
    return tensors;
  }

  [[nodiscard]] Tensor output() const override {
    return dense_tensor("y", p_.type_y(), {p_.batch, p_.out_channels, y_.output, x_.output},
                        p_.offset_y);
  }

  [[nodiscard]] Plan plan(const Capabilities& device, const KernelOptions& how) const override {
    return onegpu::plan(given_, device, how);
  }

  void read_left(const Arrays& inputs, const Block& block, float* out) const override {
    const Array& weights = inputs.at("w");
    const std::uint64_t first = block.plane % p_.groups * extent().rows + block.row;
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      weights.read((first + i) * formula().depth + block.column, 1, block.columns,
                   out + i * block.columns);
    }
  }

  void read_right(const Arrays& inputs, const Block& block, float* out) const override {
    const Array& images = inputs.at("x");
    std::fill_n(out, block.size(), 0.0F);
    for (std::uint64_t i = 0; i < block.rows; ++i) {
      read_term(images, block, block.row + i, out + i * block.columns);
    }
  }

  [[nodiscard]] std::unique_ptr<Operation> plain() const override {
    ConvProblem p = given_;
    p.activation = {};
    return make_operation(p);
  }

  [[nodiscard]] std::vector<Region> regions() const override {
    return {{"padded-border", "only outputs whose window reaches into the padding are wrong",
             [y = y_, x = x_](std::uint64_t index) {
               return x.reaches_padding(index % x.output) ||
                      y.reaches_padding(index / x.output % y.output);
             }}};
  }

  [[nodiscard]] std::vector<Problem> simpler_problems() const override {
    using P = ConvProblem;
    Simpler simpler(given_);
    simpler.reset(&P::activation, &P::residual, &P::bias, &P::auto_pad, &P::pad_top, &P::pad_left,
                  &P::pad_bottom, &P::pad_right, &P::dilation_h, &P::dilation_w, &P::stride_h,
                  &P::stride_w, &P::offset_x, &P::offset_w, &P::offset_y, &P::offset_bias,
                  &P::offset_residual);
    simpler.add([](P& p) {
      const std::uint64_t groups = ceil_div(p.groups, 2);
      p.in_channels = p.in_channels / p.groups * groups;
      p.out_channels = p.out_channels / p.groups * groups;
      p.groups = groups;
    });
    simpler.reduce({&P::batch, &P::in_channels, &P::out_channels, &P::height, &P::width,
                    &P::kernel_h, &P::kernel_w});
    return simpler.problems();
  }

  [[nodiscard]] std::vector<std::string> shader_bindings() const override {
    return {"x", "w", "y", "bias", "residual"};
  }

  [[nodiscard]] std::vector<std::uint32_t> shader_parameters() const override {
    return parameter_words(p_.batch, p_.in_channels, p_.height, p_.width, p_.out_channels,
                           y_.output, x_.output, p_.kernel_h, p_.kernel_w, p_.stride_h, p_.stride_w,
                           p_.dilation_h, p_.dilation_w, p_.pad_top, p_.pad_left, p_.groups,
                           p_.bias, p_.residual, p_.activation.kind, p_.activation.first,
                           p_.activation.second);
  }

 private:
  [[nodiscard]] std::vector<Mistake> layout_mistakes() const override {
    const auto take_input = [p = p_](Arrays& inputs) {
      inputs.at("x") = transposed(inputs.at("x"), p.height * p.width, p.in_channels);
    };
    const auto give_output = [pixels = extent().columns, p = p_](Array& y) {
      y = transposed(y, pixels, p.out_channels);
    };
    const auto flip = [taps = taps_](Arrays& inputs) {
      const Array weights = inputs.at("w").clone();
      for (std::uint64_t i = 0; i < weights.size(); ++i) {
        inputs.at("w").set_bits(i, weights.bits(i - i % taps + (taps - 1 - i % taps)));
      }
    };
    const auto swap_axes = [h = y_.output, w = x_.output](Array& y) { y = transposed(y, w, h); };
    return {{"nhwc-for-nchw", "the input was read as NHWC, but it is NCHW", take_input},
            {"nhwc-for-nchw", "the output was written as NHWC, but it is NCHW", {}, give_output},
            {"nhwc-for-nchw", "input and output were taken for NHWC, but they are NCHW", take_input,
             give_output},
            {"weights-flipped", "the weights were flipped, as in a true convolution", flip},
            {"output-transposed", "the output's rows and columns changed places", {}, swap_axes}};
  }

  /// The input that term `k` multiplies, for each of the block's pixels where it is not padding.
  void read_term(const Array& images, const Block& block, std::uint64_t k, float* out) const {
    const std::uint64_t channel = block.plane * channels_ + k / taps_;
    const std::uint64_t tap_y = k % taps_ / x_.kernel;
    const std::uint64_t tap_x = k % x_.kernel;
    const std::uint64_t first_x = x_.first_from(x_.pad, tap_x);
    const std::uint64_t end_x = std::min(x_.output, x_.first_from(x_.pad + x_.input, tap_x));
    const std::uint64_t end_pixel = block.column + block.columns;
    for (std::uint64_t y = block.column / x_.output; y * x_.output < end_pixel; ++y) {
      const std::uint64_t row = y_.source(y, tap_y);
      const std::uint64_t begin = std::max(y * x_.output + first_x, block.column);
      const std::uint64_t end = std::min(y * x_.output + end_x, end_pixel);
      if (row >= y_.input || begin >= end) continue;
      images.read((channel * y_.input + row) * x_.input + x_.source(begin - y * x_.output, tap_x),
                  x_.stride, end - begin, out + (begin - block.column));
    }
  }

  /// The pairs of channels whose terms cancel in Pass::integers. One pair at least stays free.
  [[nodiscard]] std::uint64_t cancelling_pairs() const {
    const std::uint64_t free_channels =
        std::max<std::uint64_t>(2, most_signs_within(p_.type_y()) / taps_);
    return channels_ > free_channels ? ceil_div(channels_ - free_channels, 2) : 0;
  }

  [[nodiscard]] bool holds_integer_sums() const override {
    return (channels_ - 2 * cancelling_pairs()) * taps_ <= most_signs_within(p_.type_y());
  }

  void cancel_terms(Arrays& inputs) const override {
    mirror_channels(inputs.at("x"), p_.height * p_.width, 1);
    mirror_channels(inputs.at("w"), taps_, -1);
  }

  /// In each group, makes the last channels a copy of the first ones, times `sign`.
  void mirror_channels(Array& array, std::uint64_t channel_size, float sign) const {
    const std::uint64_t group_size = channels_ * channel_size;
    const std::uint64_t count = cancelling_pairs() * channel_size;
    if (count == 0) return;
    parallel_for(array.size() / group_size, [&](std::uint64_t group, unsigned /*worker*/) {
      for (std::uint64_t i = group * group_size; i < group * group_size + count; ++i) {
        array.set(i + group_size - count, sign * array.get(i));
      }
    });
  }

  ConvProblem given_, p_;
  Axis y_, x_;
  std::uint64_t channels_;  ///< Of one group's input.
  std::uint64_t taps_;
};

}  // namespace

std::unique_ptr<Operation> make_operation(const ConvProblem& problem) {
  return std::make_unique<Conv>(problem, resolve(problem), output_size(problem));
}

}  // namespace onegpu::app
