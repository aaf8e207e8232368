// The kernels against the reference, on seeded random problems and on known answers.
#include <iostream>

#include "ops/operation.hpp"
#include "support/device_test.hpp"
#include "support/random_problems.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app::test {
namespace {

using testing::ElementsAre;

constexpr int slices = 16;

/// Each test takes every sixteenth problem, so that shards can share the work.
class Sliced : public DeviceTest, public testing::WithParamInterface<int> {};

TEST_P(Sliced, RandomProblemsRaiseNoAlarm) {
  const std::uint64_t first = setting("ONEGPU_FIRST_SEED", 0);
  const std::uint64_t end = first + setting("ONEGPU_RANDOM_PROBLEMS", 32);
  for (std::uint64_t seed = first + GetParam(); seed < end; seed += slices) {
    // The fill goes by the seed's remainder of 5, so the kind of problem goes by another.
    const std::array draws{random_gemm, random_conv, random_typed_gemm, random_general_conv};
    const Case the_case = random_case_in_any_mode(draws.at(seed % draws.size())(seed), seed);
    const Result result = expect_pass(the_case);
    std::cout << name(result.status) << " " << result.id << '\n' << std::flush;
  }
}

INSTANTIATE_TEST_SUITE_P(Slices, Sliced, testing::Range(0, slices));

using Kernels = DeviceTest;

TEST_F(Kernels, GiveTheKnownProducts) {
  const std::map<std::string, std::vector<float>> data{{"a", {1, 2, 3, 4}}, {"b", {5, 6, 7, 8}}};
  for (const std::string dtype : {"f32", "f16", "bf16"}) {
    const std::string gemm = "gemm m=2 n=2 k=2 dtype=" + dtype;
    EXPECT_THAT(output_of(parse_case(gemm), data), ElementsAre(19, 22, 43, 50));
    EXPECT_THAT(output_of(parse_case(gemm + " trans_a"), data), ElementsAre(26, 30, 38, 44));
    EXPECT_THAT(output_of(parse_case(gemm + " batch=2 stride_a=0 stride_b=0"), data),
                ElementsAre(19, 22, 43, 50, 19, 22, 43, 50));
  }
}

TEST_F(Kernels, GiveTheKnownConvolutions) {
  const std::map<std::string, std::vector<float>> data{{"x", {1, 2, 3, 4, 5, 6, 7, 8, 9}},
                                                       {"w", {1, 0, 0, -1}}};
  const std::string conv = "conv in_channels=1 out_channels=1 height=3 width=3 kernel=2";
  for (const Case& the_case : with_each_family(parse_case(conv))) {
    EXPECT_THAT(output_of(the_case, data), ElementsAre(-4, -4, -4, -4)) << the_case.variant;
  }
  EXPECT_THAT(output_of(parse_case(conv + " stride=2"), data), ElementsAre(-4));
  // An even kernel has one pad, after the image or before it.
  EXPECT_THAT(output_of(parse_case(conv + " auto_pad=same-upper"), data),
              ElementsAre(-4, -4, 3, -4, -4, 6, 7, 8, 9));
  EXPECT_THAT(output_of(parse_case(conv + " auto_pad=same-lower"), data),
              ElementsAre(-1, -2, -3, -4, -4, -4, -7, -4, -4));
}

TEST_F(Kernels, GiveAnImageTheSameBitsAloneAndInABatch) {
  const std::string conv =
      "conv in_channels=5 out_channels=7 height=9 width=11 kernel=3 pad=1 bias mode=deterministic";
  const Case batch = parse_case(conv + " batch=3");
  const auto images =
      values_of(make_inputs(*operation_of(batch.problem), batch, Pass::values).at("x"));
  const auto together = output_of(batch, {});
  const auto alone =
      output_of(parse_case(conv), {{"x", {images.end() - 5 * 9 * 11, images.end()}}});
  EXPECT_EQ(alone, std::vector(together.end() - 7 * 9 * 11, together.end()));
}

TEST_F(Kernels, AreRightOnRowsThatMixHugeAndTinyNumbers) {
  // B's zeros pick the tiny terms alone for some columns, so the huge ones cannot hide their loss.
  for (const Case& the_case : with_each_family(parse_case("gemm m=20 n=24 k=64"))) {
    output_of(the_case, {{"a", {1e20F, 1.1e-20F}},
                         {"b", {0, 0.7F, 0, 0.3F, 0.9F, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}}});
  }
}

TEST_F(Kernels, AreRightWhereTheScaleChangesAlongK) {
  // Runs of 32 terms: ordinary, far larger, far smaller, too small to scale, zeros, ordinary again.
  // B undoes each scale, so that every run counts in the sum.
  std::vector<float> a;
  std::vector<float> b;
  for (const float scale : {1.0F, 3e11F, 7e-12F, 1e-30F, 0.0F, 1.0F}) {
    for (int i = 0; i < 32; ++i) {
      a.push_back(scale * (1.1F + static_cast<float>(i) / 7));
      b.push_back(scale == 0 ? 1 : 0.3F / scale);
    }
  }
  const auto splits =
      with_families(parse_case("gemm m=20 n=24 k=192 trans_b"), {"split", "fused-split"});
  if (splits.empty()) GTEST_SKIP() << "the device has no matrix units";
  for (const Case& the_case : splits) {
    EXPECT_NEAR(output_of(the_case, {{"a", a}, {"b", b}}).back(), 159.0857, 1e-3)
        << the_case.variant;
  }
}

TEST_F(Kernels, GiveDepthwiseOutputsTheSameBitsAtAnyOffset) {
  constexpr std::size_t size = 2 * 3 * 11 * 19;
  constexpr std::uint16_t untouched = 0x1234;
  ConvProblem problem{2, 3, 11, 19, 3, 3, 3};
  problem.auto_pad = AutoPad::same_upper;
  problem.groups = 3;
  problem.dtype = DType::f16;
  const Arrays inputs = make_inputs(*operation_of(problem), {problem}, Pass::values);
  const Device& device = runner().device();
  const auto convolve = [&](std::uint64_t offset, const std::string& variant) {
    problem.offset_y = offset;
    problem.offset_x = offset / 2 * 3;
    std::vector<std::byte> x(2 * problem.offset_x, std::byte{0xff});
    std::ranges::copy(inputs.at("x").bytes(), std::back_inserter(x));
    const Buffer y = device.upload(std::vector(size + 8, untouched));
    CommandList commands = device.commands();
    commands.conv(problem, {device.upload(x), device.upload(inputs.at("w").bytes()), y},
                  {Mode::deterministic, variant});
    commands.submit();
    commands.wait();
    return y.read<std::uint16_t>();
  };
  std::vector<VariantInfo> variants = conv_variants(capabilities());
  std::erase_if(variants, [](const auto& one) { return !one.family.starts_with("depthwise"); });
  ASSERT_FALSE(variants.empty());
  auto expected = convolve(0, "fallback");
  for (std::uint64_t offset = 1; offset < 4; ++offset) {
    std::ranges::rotate(expected, expected.end() - 1);
    for (const VariantInfo& variant : variants) {
      EXPECT_EQ(convolve(offset, variant.name), expected) << variant.name << " at " << offset;
    }
  }
}

/// x, w, scratch and y, one after another in one buffer.
class SharedBuffer : public DeviceTest {
 protected:
  static constexpr std::uint64_t x_size = 4 * 3 * 8 * 8, w_size = 4 * 3 * 3 * 3,
                                 y_size = 4 * 4 * 6 * 6;
  static constexpr std::uint64_t scratch_start = x_size + w_size;

  SharedBuffer() {
    for (const VariantInfo& variant : conv_variants(capabilities())) {
      if (variant.family == "im2col-plain") options.variant = variant.name;
    }
  }

  std::vector<float> convolve(std::uint64_t scratch, std::uint64_t scratch_offset = scratch_start) {
    const Arrays inputs = make_inputs(*operation_of(problem), {problem}, Pass::values);
    ConvProblem placed = problem;
    placed.offset_w = x_size;
    placed.offset_y = scratch_start + scratch;
    const Buffer buffer = runner().device().allocate(4 * (placed.offset_y + y_size));
    buffer.write(inputs.at("x").bytes());
    buffer.write(inputs.at("w").bytes(), 4 * x_size);
    CommandList commands = runner().device().commands();
    commands.conv(placed, {buffer, buffer, buffer}, options,
                  Scratch{buffer, scratch_offset, scratch});
    commands.submit();
    commands.wait();
    const auto all = buffer.read<float>();
    return {all.end() - y_size, all.end()};
  }

  ConvProblem problem{4, 3, 8, 8, 4, 3, 3};
  KernelOptions options{Mode::deterministic};
};

TEST_F(SharedBuffer, LessScratchMeansChunksAndTheSameBits) {
  const auto expected =
      output_of({.problem = problem, .mode = Mode::deterministic, .iterations = 1}, {});
  const Plan whole = plan(problem, capabilities(), options);
  EXPECT_EQ(convolve(whole.scratch), expected);
  for (const std::uint64_t scratch : {whole.scratch - 1, whole.scratch / 3}) {
    KernelOptions limited = options;
    limited.max_scratch = scratch;
    EXPECT_GT(plan(problem, capabilities(), limited).dispatches.size(), whole.dispatches.size());
    EXPECT_EQ(convolve(scratch), expected);
  }
}

TEST_F(SharedBuffer, ScratchThatOverlapsAnOperandIsRefused) {
  const std::uint64_t scratch = plan(problem, capabilities(), options).scratch;
  EXPECT_THROW(convolve(scratch, scratch_start - 1), InvalidArgument);
  EXPECT_THROW(convolve(scratch, scratch_start + 1), InvalidArgument);
}

}  // namespace
}  // namespace onegpu::app::test
