// Convolutions of every layout and direction through the library, against plain loops.
#include <algorithm>
#include <numeric>

#include "onegpu/tuning.hpp"
#include "plain_conv.hpp"
#include "support/device_test.hpp"
#include "support/made_up_gpu.hpp"

namespace onegpu::test {
namespace {

using enum ConvDirection;
using enum ConvLayout;
using testing::Property;
using testing::Throws;

/// A square layer with two images.
ConvProblem layer(std::uint64_t inputs, std::uint64_t side, std::uint64_t outputs,
                  std::uint64_t kernel, std::uint64_t stride, ConvDirection direction = forward) {
  ConvProblem problem{2, inputs, side, side, outputs, kernel, kernel, stride, stride};
  problem.auto_pad = AutoPad::same_upper;
  problem.direction = direction;
  return problem;
}

class Convolutions : public app::test::DeviceTest {
 protected:
  static void expect_right(const ConvProblem& problem, const KernelOptions& options,
                           std::uint64_t seed = 0) {
    const Device& device = runner().device();
    const Plan planned = plan(problem, capabilities(), options);
    const Values in_fast_mode = seed % 2 == 0 ? Values::whole : Values::with_inf;
    const PlainConv plain(problem, options.mode == Mode::fast ? in_fast_mode : Values::fractions,
                          seed);
    std::vector<BufferSlice> operands = plain.upload(device);
    CommandList commands = device.commands();
    if (options.prepared) {
      operands.emplace_back(
          device.allocate(std::max<std::uint64_t>(planned.operands.back().end, 4)));
      commands.prepare(planned, operands);
    }
    commands.record(planned, operands);
    commands.submit();
    commands.wait();
    EXPECT_EQ(plain.fault_in(operands), "")
        << planned.variant << " on " << tuning_key(problem, options) << ", seed " << seed;
  }

  /// Empty if the device runs none of the family.
  static std::string variant_of(const std::string& family) {
    std::string last;
    for (const VariantInfo& variant : conv_variants(capabilities())) {
      if (variant.family == family && variant.unavailable_reason.empty()) last = variant.name;
    }
    return last;
  }
};

struct Sample {
  std::string family;
  std::uint64_t problems;
};

void PrintTo(const Sample& sample, std::ostream* out) { *out << sample.family; }

class ConvFamily : public Convolutions, public testing::WithParamInterface<Sample> {};

TEST_P(ConvFamily, IsRightOnRandomProblems) {
  std::vector<VariantInfo> variants = conv_variants(capabilities());
  std::erase_if(variants, [](const VariantInfo& variant) {
    return variant.family != GetParam().family || !variant.unavailable_reason.empty();
  });
  if (variants.empty()) GTEST_SKIP() << "the device does not run this family";
  std::uint64_t done = 0;
  for (std::uint64_t seed = 0; done < GetParam().problems && seed < 10'000; ++seed) {
    std::mt19937_64 random(seed);
    const VariantInfo& variant = variants[done % variants.size()];
    const ConvProblem problem = random_problem(random);
    const KernelOptions options{
        .mode = variant.deterministic && random() % 2 == 0 ? Mode::deterministic : Mode::fast,
        .variant = variant.name,
        .prepared = random() % 2 == 0};
    try {
      expect_right(problem, options, seed);
      ++done;
    } catch (const Unsupported&) {
      continue;
    }
  }
  EXPECT_EQ(done, GetParam().problems);
}

INSTANTIATE_TEST_SUITE_P(Families, ConvFamily,
                         testing::Values(Sample{"fallback", 24}, Sample{"plain", 4},
                                         Sample{"direct", 6}, Sample{"direct-weights", 4},
                                         Sample{"depthwise", 3}, Sample{"matrix", 3},
                                         Sample{"strips", 2}, Sample{"stem", 3}));

TEST_F(Convolutions, PhasesShareTheirPackedImages) {
  // Across, one phase has two taps and the other one. Down, one has a tap and the other none.
  ConvProblem problem = layer(12, 5, 8, 3, 2);
  problem.kernel_h = 1;
  problem.transposed = problem.bias = problem.residual = true;
  problem.layout = nhwc;
  const KernelOptions options{.variant = variant_of("split"), .prepared = true};
  if (options.variant.empty()) GTEST_SKIP() << "the device has no matrix units";
  EXPECT_EQ(std::ranges::count(plan(problem, capabilities(), options).dispatches, "packing/images",
                               [](const Dispatch& dispatch) { return dispatch.kernel.shader; }),
            1);
  expect_right(problem, options, 1);
}

TEST_F(Convolutions, StripsAreRightWhenKIsCut) {
  ConvProblem problem = layer(72, 5, 8, 3, 1);
  problem.dtype = DType::f16;
  problem.layout = nhwc;
  const KernelOptions options{.variant = variant_of("strips"), .slices = 3};
  if (options.variant.empty()) GTEST_SKIP() << "the device has no matrix units";
  EXPECT_EQ(plan(problem, capabilities(), options).slices, 3);
  expect_right(problem, options);
}

TEST_F(Convolutions, ALongGradientKeepsItsOrder) {
  const ConvProblem problem = layer(1, 80, 2, 1, 1, backward_weights);
  const KernelOptions options{Mode::deterministic, "fallback"};
  expect_right(problem, options);
}

const Capabilities gpu = made_up_gpu();

double flops_of(const Plan& plan) {
  return std::transform_reduce(plan.dispatches.begin(), plan.dispatches.end(), 0.0, std::plus{},
                               [](const Dispatch& dispatch) { return dispatch.flops; });
}

TEST(ConvPlans, AStridedGradientMultipliesNoZerosBetweenItsOutputs) {
  const KernelOptions options{Mode::deterministic, "plain-64x64x16"};
  for (const std::uint64_t kernel : {1, 3, 4, 7}) {
    const double there = flops_of(plan(layer(64, 256, 64, kernel, 2), gpu, options));
    const double back = flops_of(plan(layer(64, 256, 64, kernel, 2, backward_data), gpu, options));
    EXPECT_NEAR(back / there, 1, 0.05) << kernel;
  }
}

TEST(ConvPlans, PreparedCallsDoNotPackTheWeights) {
  constexpr std::uint32_t w = 1;
  std::vector<VariantInfo> packing = conv_variants(gpu);
  std::erase_if(packing, [](const VariantInfo& variant) {
    return variant.family != "packed" && variant.family != "strips";
  });
  ASSERT_FALSE(packing.empty());
  for (const ConvDirection direction : {forward, backward_data}) {
    ConvProblem problem = layer(64, 28, 64, 3, 2, direction);
    problem.dtype = DType::f16;
    problem.layout = nhwc;
    for (const VariantInfo& variant : packing) {
      const Plan planned = plan(problem, gpu, {.variant = variant.name, .prepared = true});
      EXPECT_FALSE(planned.preparation.empty()) << variant.name;
      for (const Dispatch& dispatch : planned.dispatches) {
        EXPECT_EQ(std::ranges::count(dispatch.addresses, w, &Address::operand), 0) << variant.name;
      }
    }
  }
}

TEST(ConvPlans, PiecesOfABatchShareThePreparedWeights) {
  ConvProblem problem = layer(64, 28, 64, 3, 1);
  KernelOptions options{.variant = "split-64x128x16", .prepared = true, .slices = 1};
  const Plan whole = plan(problem, gpu, options);
  options.max_scratch = whole.scratch * 2 / 3;
  const Plan pieces = plan(problem, gpu, options);
  EXPECT_GT(pieces.dispatches.size(), whole.dispatches.size());
  EXPECT_EQ(pieces.preparation.size(), whole.preparation.size());
  EXPECT_EQ(pieces.operands.back().end, whole.operands.back().end);
}

TEST(ConvPlans, AGradientIsTheOperandThatIsWritten) {
  const auto operands = [](ConvDirection direction) {
    std::string text;
    for (const Operand& operand : plan(layer(2, 4, 3, 1, 1, direction), gpu).operands) {
      if (operand.begin != operand.end) text += (operand.written ? " >" : " ") + operand.name;
    }
    return text;
  };
  EXPECT_EQ(operands(forward), " x w >y");
  EXPECT_EQ(operands(backward_data), " >dx w dy");
  EXPECT_EQ(operands(backward_weights), " x >dw dy");
}

TEST(ConvProblems, HaveTheKnownOutputSizes) {
  ConvProblem problem{.in_channels = 1,
                      .height = 5,
                      .width = 4,
                      .out_channels = 1,
                      .kernel_h = 3,
                      .kernel_w = 2,
                      .stride_h = 2,
                      .stride_w = 3,
                      .dilation_h = 2,
                      .pad_top = 1,
                      .transposed = true,
                      .output_pad_w = 2,
                      .depth = 3,
                      .kernel_d = 2};
  EXPECT_EQ(output_size(problem).height, 12);
  EXPECT_EQ(output_size(problem).width, 13);
  EXPECT_EQ(output_depth(problem), 4);
  problem.pad_top = 0;
  problem.auto_pad = AutoPad::same_lower;
  EXPECT_EQ(output_size(problem).height, 10);
  EXPECT_EQ(resolve(problem).pad_top, 2);
}

TEST(ConvProblems, ThatMeanNothingAreRefusedByName) {
  const auto expect_refused = [](const char* field, void (*spoil)(ConvProblem&)) {
    ConvProblem problem{1, 2, 4, 4, 2, 3, 3, 2, 2};
    spoil(problem);
    EXPECT_THAT([&] { resolve(problem); },
                Throws<InvalidArgument>(Property(&InvalidArgument::field, field)));
  };
  expect_refused("residual", [](auto& p) { p.direction = backward_weights, p.residual = true; });
  expect_refused("bias", [](auto& p) { p.direction = backward_data, p.bias = true; });
  expect_refused("activation", [](auto& p) {
    p.direction = backward_data, p.activation = {ActivationKind::relu};
  });
  expect_refused("output_pad_h", [](auto& p) { p.output_pad_h = 1; });
  expect_refused("output_pad_w", [](auto& p) { p.transposed = true, p.output_pad_w = 2; });
  expect_refused("pad_right", [](auto& p) { p.transposed = true, p.pad_right = 9; });
  expect_refused("kernel_d", [](auto& p) { p.kernel_d = 3; });
  expect_refused("kernel_d", [](auto& p) { p.depth = 2, p.kernel_d = 3; });
  expect_refused("depth", [](auto& p) { p.depth = 0; });
}

}  // namespace
}  // namespace onegpu::test
