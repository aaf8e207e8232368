// A convolution's reference, in every direction and layout, against the definition.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <numeric>

#include "model/describe.hpp"
#include "ops/operation.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"
#include "verify/blocks.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app::test {
namespace {

constexpr double most_flops = 6e4;

/// In the order of NCHW, whatever the layout.
using Values = std::vector<float>;

Values reference_of(const ConvProblem& p, const Arrays& inputs) {
  const auto operation = make_operation(p);
  const Tensor output = operation->output();
  const Extent whole = operation->extent();
  Values values(whole.size());
  const auto reference = operation->reference(inputs);
  Expected expected;
  for (const Block& block : all_blocks(whole)) {
    reference->evaluate(block, Tolerance::none, expected);
    for (std::uint64_t at = 0; at < block.size(); ++at) {
      const std::uint64_t index = whole.index(block, at / block.columns, at % block.columns);
      values.at(output.channels_last ? index_in_nchw(output.shape, index) : index) =
          static_cast<float>(expected.values[at]);
    }
  }
  return values;
}

/// The seeded problems that are small, in f32, without an epilogue, and in NCHW.
std::vector<ConvProblem> small_problems(std::size_t count) {
  std::vector<ConvProblem> problems;
  for (std::uint64_t seed = 0; problems.size() < count; ++seed) {
    ConvProblem p = resolve(std::get<ConvProblem>(random_general_conv(seed)));
    p.layout = ConvLayout::nchw;
    p.bias = p.residual = false;
    p.activation = {};
    p.dtype_x = p.dtype_w = p.dtype_y = DType::f32;
    if (make_operation(p)->flops() <= most_flops) problems.push_back(p);
  }
  return problems;
}

Arrays inputs_of(const ConvProblem& p, Fill fill) {
  return make_inputs(*make_operation(p), {.problem = p, .fill = fill}, Pass::values);
}

/// Which pixels of the small and the large tensor meet through each tap.
class Meetings {
 public:
  explicit Meetings(const ConvProblem& p) : p_(p) {
    const Shape x{p.depth.value_or(1), p.height, p.width};
    const Shape y{output_depth(p), output_size(p).height, output_size(p).width};
    small = p.transposed ? x : y;
    large = p.transposed ? y : x;
    kernel = {p.kernel_d, p.kernel_h, p.kernel_w};
  }

  /// The large pixel that the tap of a small one meets, or -1 in the padding.
  [[nodiscard]] std::int64_t from_small(std::uint64_t pixel, std::uint64_t tap) const {
    std::int64_t met = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t at =
          as_signed(coordinates(small, pixel)[axis]) * stride(axis) + shift(tap, axis);
      if (at < 0 || at >= as_signed(large[axis])) return -1;
      met = met * as_signed(large[axis]) + at;
    }
    return met;
  }

  /// The small pixel whose tap meets a large one, or -1 beyond the tensor. None between pixels.
  [[nodiscard]] std::optional<std::int64_t> from_large(std::uint64_t pixel,
                                                       std::uint64_t tap) const {
    std::int64_t met = 0;
    bool inside = true;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t spread = as_signed(coordinates(large, pixel)[axis]) - shift(tap, axis);
      if (spread % stride(axis) != 0) return {};
      inside = inside && spread >= 0 && spread / stride(axis) < as_signed(small[axis]);
      met = met * as_signed(small[axis]) + spread / stride(axis);
    }
    return inside ? met : -1;
  }

  Shape small, large, kernel;

 private:
  static std::int64_t as_signed(std::uint64_t value) { return static_cast<std::int64_t>(value); }
  [[nodiscard]] std::int64_t stride(std::size_t axis) const {
    return as_signed(Shape{p_.stride_d, p_.stride_h, p_.stride_w}[axis]);
  }
  [[nodiscard]] std::int64_t shift(std::uint64_t tap, std::size_t axis) const {
    return as_signed(coordinates(kernel, tap)[axis] *
                     Shape{p_.dilation_d, p_.dilation_h, p_.dilation_w}[axis]) -
           as_signed(Shape{p_.pad_front, p_.pad_top, p_.pad_left}[axis]);
  }

  ConvProblem p_;
};

/// One element of an NCHW output, with its terms in the order that docs/convolution.md gives.
float textbook(const ConvProblem& p, const Arrays& inputs, std::uint64_t index) {
  const Meetings meet(p);
  const std::string y = p.direction == ConvDirection::forward ? "y" : "dy";
  const std::string small = p.transposed ? "x" : y;
  const std::string large = p.transposed ? y : "x";
  const std::uint64_t few = (p.transposed ? p.in_channels : p.out_channels) / p.groups;
  const std::uint64_t many = (p.transposed ? p.out_channels : p.in_channels) / p.groups;
  const std::uint64_t taps = element_count(meet.kernel);
  const auto read = [&](const std::string& name, std::uint64_t map, std::int64_t pixel) {
    const std::uint64_t pixels = element_count(name == small ? meet.small : meet.large);
    return pixel < 0 ? 0 : inputs.at(name).get(map * pixels + static_cast<std::uint64_t>(pixel));
  };
  float sum = 0;
  if (p.direction == ConvDirection::backward_weights) {
    const Shape at = coordinates({p.groups, few, many, taps}, index);
    for (std::uint64_t image = 0; image < p.batch; ++image) {
      const std::uint64_t group = image * p.groups + at[0];
      for (std::uint64_t pixel = 0; pixel < element_count(meet.small); ++pixel) {
        sum += read(small, group * few + at[1], static_cast<std::int64_t>(pixel)) *
               read(large, group * many + at[2], meet.from_small(pixel, at[3]));
      }
    }
  } else if (inputs.contains(large)) {
    const Shape at = coordinates({p.batch * p.groups, few, element_count(meet.small)}, index);
    for (std::uint64_t k = 0; k < many * taps; ++k) {
      sum += inputs.at("w").get((at[0] % p.groups * few + at[1]) * many * taps + k) *
             read(large, at[0] * many + k / taps, meet.from_small(at[2], k % taps));
    }
  } else {
    const Shape at = coordinates({p.batch * p.groups, many, element_count(meet.large)}, index);
    for (std::uint64_t k = 0; k < few * taps; ++k) {
      const std::uint64_t tap = taps - 1 - k % taps;
      const auto pixel = meet.from_large(at[2], tap);
      if (!pixel) continue;
      const std::uint64_t filter = at[0] % p.groups * few + k / taps;
      sum += inputs.at("w").get((filter * many + at[1]) * taps + tap) *
             read(small, at[0] * few + k / taps, *pixel);
    }
  }
  return sum;
}

std::uint32_t bits_of(float value) {
  return std::isnan(value) ? ~0U : std::bit_cast<std::uint32_t>(value);
}

TEST(ConvReference, HasTheBitsOfTheStatedOrderInBothLayouts) {
  for (ConvProblem p : small_problems(200)) {
    SCOPED_TRACE(rerun_command({p}));
    // An infinite weight shows which zeros are multiplied.
    const Arrays inputs = inputs_of(p, Fill::special);
    const Values nchw = reference_of(p, inputs);
    for (std::uint64_t i = 0; i < nchw.size(); i += 1 + nchw.size() / 40) {
      ASSERT_EQ(bits_of(nchw[i]), bits_of(textbook(p, inputs, i))) << i;
    }
    p.layout = ConvLayout::nhwc;
    const Values nhwc = reference_of(p, inputs_of(p, Fill::special));
    ASSERT_TRUE(std::ranges::equal(nchw, nhwc, {}, bits_of, bits_of));
  }
}

TEST(ConvReference, TheGradientsAreAdjointToTheConvolution) {
  int telling = 0;
  for (ConvProblem p : small_problems(200)) {
    p.direction = ConvDirection::forward;
    // On small integers every sum is exact.
    Arrays data = inputs_of(p, Fill::integers);
    const Values y = reference_of(p, data);
    p.direction = ConvDirection::backward_data;
    data.merge(inputs_of(p, Fill::integers));
    const Values dx = reference_of(p, data);
    p.direction = ConvDirection::backward_weights;
    const Values dw = reference_of(p, data);
    const auto dot = [&](const Values& values, const std::string& name) {
      const Values other = values_of(data.at(name));
      EXPECT_EQ(values.size(), other.size());
      return std::inner_product(values.begin(), values.end(), other.begin(), 0.0);
    };
    EXPECT_EQ(dot(y, "dy"), dot(dx, "x")) << rerun_command({p});
    EXPECT_EQ(dot(y, "dy"), dot(dw, "w")) << rerun_command({p});
    telling += dot(y, "dy") != 0 ? 1 : 0;
  }
  EXPECT_GT(telling, 180);
}

}  // namespace
}  // namespace onegpu::app::test
