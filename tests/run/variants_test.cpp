// Every variant against the reference, on seeded random problems and on known answers.
#include <iostream>

#include "model/operation.hpp"
#include "ops/operation.hpp"
#include "support/device_test.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app::test {
namespace {

using testing::ElementsAre;

constexpr int slices = 16;

Case random_case(Problem (*draw)(std::uint64_t), std::uint64_t seed) {
  return {.problem = draw(seed),
          .fill = static_cast<Fill>(seed % fill_names.size()),
          .seed = seed,
          .iterations = 1};
}

/// Many variants take forward NCHW problems only, so those are a third.
Problem random_any_conv(std::uint64_t seed) {
  return seed % 3 == 0 ? random_conv(seed) : random_general_conv(seed);
}

/// Each test takes every sixteenth item, so that shards can share the work.
class Sliced : public DeviceTest, public testing::WithParamInterface<int> {
 protected:
  static void try_variants(const OperationModel& model, Problem (*draw)(std::uint64_t)) {
    const std::vector<VariantInfo> variants = model.variants(capabilities());
    for (std::size_t i = GetParam(); i < variants.size(); i += slices) {
      if (!variants[i].unavailable_reason.empty()) continue;
      try_variant(variants[i], variants[i].needs_experts ? random_routed_gemm : draw, i << 32);
    }
  }

  static void try_variant(const VariantInfo& variant, Problem (*draw)(std::uint64_t),
                          std::uint64_t first_seed) {
    const std::uint64_t wanted = setting("ONEGPU_PROBLEMS_PER_VARIANT", 1);
    std::uint64_t done = 0;
    for (std::uint64_t seed = first_seed; done < wanted && seed < first_seed + 1000 * wanted;
         ++seed) {
      Case the_case = random_case(draw, seed);
      the_case.variant = variant.name;
      // The options take turns, from another start in each slice.
      const std::uint64_t turn = done + GetParam();
      the_case.prepared = turn % 3 == 1 && !std::holds_alternative<FilterProblem>(the_case.problem);
      if (variant.deterministic && turn % 2 == 1) the_case.mode = Mode::deterministic;
      try {
        static_cast<void>(
            operation_of(the_case.problem)->plan(capabilities(), the_case.kernel_options()));
      } catch (const Unsupported&) {
        continue;
      } catch (const InvalidArgument& refusal) {
        ASSERT_EQ(the_case.mode, Mode::deterministic) << refusal.what();
        continue;  // The problem permits narrowing.
      }
      EXPECT_EQ(expect_pass(the_case).variant, variant.name);
      ++done;
    }
    EXPECT_EQ(done, wanted) << variant.name << " takes too few of the random problems";
  }
};

Problem plain_or_typed_gemm(std::uint64_t seed) {
  return seed % 2 == 0 ? random_gemm(seed) : random_typed_gemm(seed);
}

TEST_P(Sliced, EveryGemmVariantIsRight) { try_variants(model_named("gemm"), plain_or_typed_gemm); }

TEST_P(Sliced, EveryConvVariantIsRight) { try_variants(model_named("conv"), random_any_conv); }

// The random convolutions that this variant takes are nearly all 1x1.
TEST_P(Sliced, FlatDepthwiseIsRightAtEveryBorder) {
  try_variant({.name = "depthwise-flat", .deterministic = true}, random_size_keeping_depthwise,
              std::uint64_t{1000} * GetParam());
}

TEST_P(Sliced, EveryFilterVariantIsRight) { try_variants(model_named("filter"), random_filter); }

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
  for (const Case& the_case : with_each_variant(parse_case(conv))) {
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
  for (const Case& the_case : with_each_variant(parse_case("gemm m=20 n=24 k=64"))) {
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
  for (const Case& the_case : with_each_variant(parse_case("gemm m=20 n=24 k=192 trans_b"))) {
    if (the_case.variant.find("split") == std::string::npos) continue;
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
  auto expected = convolve(0, "fallback");
  for (std::uint64_t offset = 1; offset < 4; ++offset) {
    std::ranges::rotate(expected, expected.end() - 1);
    for (const VariantInfo& variant : conv_variants(capabilities())) {
      if (!variant.family.starts_with("depthwise")) continue;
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
