// The kernels of routed experts on a device. variants_test has each variant on a random problem.
#include <algorithm>
#include <cstdint>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

#include "model/describe.hpp"
#include "ops/operation.hpp"
#include "support/device_test.hpp"
#include "support/random_problems.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app::test {
namespace {

using Ids = std::vector<std::int32_t>;

class RoutedKernels : public DeviceTest {
 protected:
  /// Records the case once, on whole numbers, and submits it for each of the ids.
  static void expect_right_for_each(const Case& the_case, const std::vector<Ids>& routings,
                                    KernelOptions options = {}) {
    SCOPED_TRACE(the_case.variant);
    const auto problem = std::get<GemmProblem>(the_case.problem);
    const auto operation = operation_of(problem);
    Arrays inputs = make_inputs(*operation, the_case, Pass::integers);
    const Device& device = runner().device();
    const GemmBuffers buffers{.a = device.upload(inputs.at("a").bytes()),
                              .b = device.upload(inputs.at("b").bytes()),
                              .c = device.allocate(4 * operation->extent().size()),
                              .bias = device.upload(inputs.at("bias").bytes()),
                              .ids = device.allocate(4 * problem.rows_of_c())};
    options.variant = the_case.variant;
    CommandList commands = device.commands();
    commands.fill(buffers.c.buffer, ~0U);
    commands.gemm(problem, buffers, options);
    for (const Ids& ids : routings) {
      buffers.ids.buffer.write(std::as_bytes(std::span(ids)));
      commands.submit();
      commands.wait();
      EXPECT_THAT(
          buffers.c.buffer.read<float>(),
          testing::Pointwise(testing::FloatNear(0.25), expected_for(*operation, inputs, ids)));
    }
  }

 private:
  /// With zeros for each id that is out of range.
  static std::vector<float> expected_for(const Operation& operation, Arrays& inputs,
                                         const Ids& ids) {
    const auto problem = std::get<GemmProblem>(operation.problem());
    std::vector<float> values(ids.size() * problem.n);
    const auto reference = operation.reference(inputs);
    for (std::uint64_t row = 0; row < ids.size(); ++row) {
      if (static_cast<std::uint32_t>(ids[row]) >= *problem.experts) continue;
      inputs.at("ids").set_bits(row, ids[row]);
      Expected expected;
      reference->evaluate({0, row, 0, 1, problem.n}, Tolerance::none, expected);
      std::ranges::copy(expected.values, &values[row * problem.n]);
    }
    return values;
  }
};

/// Of five experts: all rows on the last, all bad, a mixture with bad ones, and rising runs.
std::vector<Ids> odd_routings(std::size_t slots) {
  using Limits = std::numeric_limits<std::int32_t>;
  const Ids mixture{0, 5, 3, 3, -1, 1, Limits::max(), 3, Limits::min(), 0, 3};
  std::vector<Ids> routings{Ids(slots, 4), Ids(slots, 77), {}, {}};
  for (std::size_t i = 0; i < slots; ++i) {
    routings[2].push_back(mixture[i % mixture.size()]);
    routings[3].push_back(static_cast<std::int32_t>(i / 16 % 5));
  }
  return routings;
}

class AnyIds : public RoutedKernels, public testing::WithParamInterface<std::string> {};

TEST_P(AnyIds, NeedNoNewPlanAndGiveZerosWhereTheyAreBad) {
  const Case the_case =
      parse_case("gemm n=20 k=64 trans_b bias experts=5 experts_used=2 " + GetParam());
  const std::size_t slots = std::get<GemmProblem>(the_case.problem).rows_of_c();
  for (const Case& forced : with_each_family(the_case)) {
    expect_right_for_each(forced, odd_routings(slots));
  }
}

// Few slots are scanned, and many are grouped by a pass.
INSTANTIATE_TEST_SUITE_P(Slots, AnyIds,
                         testing::Values("m=19 dtype=f16", "m=150 dtype=f16 a_per_expert",
                                         "m=19 dtype_b=q8_0 narrow_to=q8",
                                         "m=150 dtype_b=q8_0 narrow_to=f16"));

TEST_F(RoutedKernels, TakeTheTokensInRangesWhereScratchIsShort) {
  const Case the_case = parse_case("gemm m=150 n=20 k=64 bias experts=5 experts_used=2");
  const Case plain = with_each_family(the_case).at(1);
  const KernelOptions without_scratch{.variant = plain.variant, .max_scratch = 0};
  EXPECT_GT(plan(the_case.problem, capabilities(), without_scratch).dispatches.size(), 2);
  expect_right_for_each(plain, odd_routings(300), without_scratch);
}

TEST_F(RoutedKernels, GiveARowTheBitsOfItsExpertsDenseProduct) {
  const std::string sizes = "gemm n=9 k=256 dtype_b=q6_k mode=deterministic";
  const Case routed = parse_case(sizes + " m=3 experts=2 experts_used=2");
  const Arrays inputs = make_inputs(*operation_of(routed.problem), routed, Pass::values);
  const std::vector<float> together = output_of(routed, {});
  const std::vector<float> a = values_of(inputs.at("a"));
  const std::vector<float> b = values_of(inputs.at("b"));
  const auto expert = b.begin() + inputs.at("ids").bits(5) * std::ssize(b) / 2;
  Case dense = parse_case(sizes + " m=1");
  dense.inputs["b"] = folder.write("expert.npy", array_of({9, 210}, {expert, b.end()}, DType::u8));
  const std::vector<float> alone = output_of(dense, {{"a", {a.end() - 256, a.end()}}});
  EXPECT_EQ(alone, std::vector(together.end() - 9, together.end()));
}

TEST_F(RoutedKernels, AreRightOnRandomProblemsInBothModes) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Case the_case = random_case_in_any_mode(random_routed_gemm(seed), seed);
    std::cout << rerun_command(the_case) << '\n' << std::flush;
    expect_pass(the_case);
  }
}

TEST_F(RoutedKernels, ReadNeitherFactorWithAnAlphaOfZero) {
  const Case the_case =
      parse_case("gemm m=1 n=2 k=32 dtype_b=q4_0 alpha=0 bias experts=3 experts_used=2");
  EXPECT_THAT(output_of(the_case, {{"bias", {1, 2, 3, 4, 5, 6}}, {"ids", {2, 0}}}),
              testing::ElementsAre(5, 6, 1, 2));
}

class RoutedBlockTypes : public RoutedKernels, public testing::WithParamInterface<int> {};

/// The families take turns, since they share their decoders with dense products.
TEST_P(RoutedBlockTypes, AreRight) {
  const TypeTraits& type = type_table.at(GetParam());
  const std::vector<Case> families = with_each_family(parse_case(
      "gemm m=3 n=19 dtype=f16 experts=3 experts_used=2 dtype_b=" + std::string(type.name) +
      " k=" + std::to_string(256 + type.block_elements)));
  expect_pass(families.at(GetParam() % families.size()));
}

INSTANTIATE_TEST_SUITE_P(All, RoutedBlockTypes,
                         testing::Range(static_cast<int>(DType::q4_0),
                                        static_cast<int>(type_table.size())));

}  // namespace
}  // namespace onegpu::app::test
