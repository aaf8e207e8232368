// Kinds of fault that other GPU libraries have shipped, where they need chosen data or a smaller
// device. suites/regressions.yaml has those that are plain problems.
#include <cmath>
#include <limits>
#include <numeric>

#include "support/device_test.hpp"

namespace onegpu::app::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();

using ShippedFaults = DeviceTest;

std::vector<float> identity(std::size_t side) {
  std::vector<float> pattern(side + 1);
  pattern[0] = 1;
  return pattern;
}

TEST_F(ShippedFaults, AGridBeyondTheLimitIsSplit) {
  Runner small = runner_with([](Capabilities& device) { device.max_workgroup_count = 3; });
  test::expect_pass(small, parse_case("gemm m=70 n=130 k=9 batch=5 beta=1"));
  test::expect_pass(
      small, parse_case("conv batch=4 in_channels=2 out_channels=70 height=9 width=9 kernel=3"));
}

TEST_F(ShippedFaults, EachTileOfBIsItsOwn) {
  std::vector<float> b(16 * 64);
  std::iota(b.begin(), b.end(), 0.0F);
  for (const Case& the_case : with_each_variant(parse_case("gemm dtype=f16 m=16 k=16 n=64"))) {
    EXPECT_EQ(output_of(the_case, {{"a", identity(16)}, {"b", b}}), b) << the_case.variant;
  }
}

TEST_F(ShippedFaults, NothingIsAccumulatedInF16) {
  for (const Case& the_case : with_each_family(parse_case("gemm dtype=f16 m=16 n=16 k=32"))) {
    EXPECT_THAT(output_of(the_case, {{"a", {64}}, {"b", {64}}}), Each(131072)) << the_case.variant;
  }
  const std::vector<float> a{70000, 1 + 0x1p-20F, -3, 0.1F};
  EXPECT_EQ(output_of(parse_case("gemm m=2 n=2 k=2"), {{"a", a}, {"b", identity(2)}}), a);
}

TEST_F(ShippedFaults, AFactorOfZeroDoesNotRead) {
  EXPECT_THAT(output_of(parse_case("gemm m=1 n=1 k=1"), {{"a", {2}}, {"b", {3}}, {"c", {nan}}}),
              ElementsAre(6));
  EXPECT_THAT(output_of(parse_case("gemm m=3 n=5 k=2 alpha=0 beta=2"), {{"a", {nan}}, {"c", {4}}}),
              Each(8));
  for (const GemmProblem& empty : {GemmProblem{3, 5, 0}, GemmProblem{0, 5, 2},
                                   GemmProblem{.m = 1, .n = 1, .k = 1, .batch = 0}}) {
    EXPECT_THROW(resolve(empty), InvalidArgument);
  }
}

TEST_F(ShippedFaults, BatchesThatWriteTheSameOutputAreRefused) {
  for (const std::string layout : {"stride_c=0", "stride_c=15", "ldc=3"}) {
    const Case the_case = parse_case("gemm m=4 n=4 k=4 batch=2 " + layout);
    EXPECT_THAT([&] { check_files(the_case); }, testing::ThrowsMessage<InvalidArgument>(
                                                    HasSubstr(layout.substr(0, layout.find('=')))));
  }
}

TEST_F(ShippedFaults, SizesBeyond32BitsAreRefusedWhereTheyDoNotFit) {
  Runner small = runner_with([](Capabilities& device) { device.max_buffer_bytes = 1U << 30; });
  for (const char* words :
       {"gemm m=16 n=16 k=16 batch=2 stride_a=1073741840", "gemm m=65536 n=65536 k=1"}) {
    const Result result = small.run(parse_case(words));
    EXPECT_EQ(result.status, Status::unsupported);
    EXPECT_THAT(result.message, testing::ContainsRegex("needs [0-9]{10,} bytes.* 1073741824 "));
  }
}

TEST_F(ShippedFaults, ActivationsStayFiniteAndComeLast) {
  const std::string conv = "conv in_channels=1 out_channels=1 height=1 kernel=1 ";
  const std::vector<float> x{11, -11, 14, -14, 45, -45, 90, -90, 1e4, -1e4};
  for (const std::string_view activation : activation_names) {
    for (const std::string mode : {"fast", "deterministic"}) {
      const Case the_case =
          parse_case(conv + "width=10 mode=" + mode + " activation=" + std::string(activation));
      EXPECT_THAT(output_of(the_case, {{"x", x}, {"w", {1}}}),
                  Each(testing::Truly([](float y) { return std::isfinite(y); })));
    }
  }
  EXPECT_THAT(output_of(parse_case(conv + "width=1 bias residual activation=relu"),
                        {{"x", {-3}}, {"w", {1}}, {"bias", {1}}, {"residual", {5}}}),
              ElementsAre(3));
}

}  // namespace
}  // namespace onegpu::app::test
