// The filters' rules, weights and planner, none of which needs a device.
#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <memory>

#include "onegpu/error.hpp"
#include "onegpu/filter.hpp"
#include "onegpu/profile.hpp"

namespace onegpu {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

const Capabilities roomy{.max_workgroup_invocations = 1024, .max_shared_bytes = 49152};

FilterProblem custom(std::uint64_t rows, std::uint64_t columns, std::vector<float> weights) {
  return {.width = 64,
          .height = 64,
          .kind = FilterKind::custom,
          .kernel_h = rows,
          .kernel_w = columns,
          .weights = std::move(weights)};
}

FilterFactors factors_of(const FilterProblem& problem) {
  return filter_factors(problem).value_or(FilterFactors());
}

TEST(FilterRules, NameTheField) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const std::vector<std::pair<std::string, FilterProblem>> refused{
      {"width", {.width = 0, .height = 1}},
      {"height", {.width = 1, .height = 0}},
      {"width", {.width = std::uint64_t{1} << 55, .height = 2}},
      {"radius", {.width = 1, .height = 1, .radius = 1025}},
      {"sigma", {.width = 1, .height = 1, .sigma = -1}},
      {"sigma", {.width = 1, .height = 1, .sigma = nan}},
      {"sigma", {.width = 1, .height = 1, .kind = FilterKind::box, .sigma = 2}},
      {"kernel_w", {.width = 1, .height = 1, .kernel_w = 5}},
      {"pitch", {.width = 8, .height = 1, .pitch = 8}},
      {"pitch", {.width = 8, .height = 1, .pitch = 34}},
      {"keep_alpha", {.width = 1, .height = 1, .pixel = Pixel::r32f, .keep_alpha = true}},
      {"set_alpha", {.width = 1, .height = 1, .pixel = Pixel::r32f, .set_alpha = 1}},
      {"set_alpha", {.width = 1, .height = 1, .keep_alpha = true, .set_alpha = 1}},
      {"set_alpha", {.width = 1, .height = 1, .set_alpha = 256}},
      {"axis", {.width = 1, .height = 1, .kind = FilterKind::custom, .axis = FilterAxis::x}},
      {"kernel_h", {.width = 1, .height = 1, .kernel_h = 3, .axis = FilterAxis::x}},
      {"weights", {.width = 1, .height = 1, .radius = 0, .weights = {1}}},
      {"kernel_h", custom(2, 1, {1, 1})},
      {"weights", custom(3, 1, {1, 1})},
      {"weights", custom(1, 1, {nan})},
      {"weights", custom(1, 1, {})}};
  for (const auto& [field, problem] : refused) {
    try {
      plan(problem, roomy);
      ADD_FAILURE() << "a wrong " << field << " was taken";
    } catch (const InvalidArgument& error) {
      EXPECT_EQ(error.field(), field) << error.what();
    }
  }
}

TEST(FilterWeights, KeepTheirBits) {
  EXPECT_THAT(factors_of({.width = 1, .height = 1}).across,
              ElementsAre(0x1.e975d4p-3F, 0x1.0b4516p-1F, 0x1.e975d4p-3F));
  EXPECT_THAT(factors_of({.width = 1, .height = 1, .kind = FilterKind::box}).down,
              ElementsAre(1.0F / 3, 1.0F / 3, 1.0F / 3));
}

TEST(FilterWeights, AreTheGaussiansToTheLastBit) {
  for (const float sigma : {0.3F, 1.0F, 7.5F, 1000.0F}) {
    const auto weights = factors_of({.width = 1, .height = 1, .radius = 64, .sigma = sigma}).across;
    const auto height = [&](double x) { return std::exp(-x * x / 2 / sigma / sigma); };
    double total = 0;
    for (int x = -64; x <= 64; ++x) total += height(x);
    for (int x = -64; x <= 64; ++x) {
      const double exact = height(x) / total;
      EXPECT_NEAR(weights.at(x + 64), exact, 0x1p-24 * exact + 0x1p-46) << sigma << " " << x;
    }
  }
}

TEST(FilterWeights, AreSeparatedOnlyIfTheyAreAProduct) {
  const FilterFactors sobel = factors_of(custom(3, 3, {-1, 0, 1, -2, 0, 2, -1, 0, 1}));
  EXPECT_THAT(sobel.across, ElementsAre(-2, 0, 2));
  EXPECT_THAT(sobel.down, ElementsAre(0.5, 1, 0.5));
  EXPECT_TRUE(filter_factors(custom(1, 3, {0, 0, 0})));
  EXPECT_FALSE(filter_factors(custom(3, 3, {0, -1, 0, -1, 5, -1, 0, -1, 0})));

  std::vector<float> rounded;
  for (int i = 0; i < 15 * 11; ++i) {
    rounded.push_back(static_cast<float>(std::sin(1 + i % 11) * std::cos(std::floor(i / 11.0))));
  }
  EXPECT_THAT(variants_taking(custom(15, 11, rounded), {}), Contains("separable"));
  // Deterministic mode sums custom weights in one order, whatever they are.
  EXPECT_THAT(variants_taking(custom(15, 11, rounded), {Mode::deterministic}),
              ElementsAre(StartsWith("tiled"), "direct"));
  FilterProblem large = custom(15, 11, rounded);
  large.width = large.height = 2048;
  EXPECT_THAT(plan(large, roomy).variant, StartsWith("fused"));
  EXPECT_THAT(plan(large, roomy, {Mode::deterministic}).variant, StartsWith("tiled"));
  EXPECT_THAT(
      [&] {
        plan(custom(15, 11, rounded), roomy, {Mode::deterministic, "separable"});
      },
      ThrowsMessage<Unsupported>(HasSubstr("fast mode only")));
  rounded[17] *= 1.00001F;
  EXPECT_FALSE(filter_factors(custom(15, 11, rounded)));
}

TEST(FilterPlans, FitTheSmallestDevice) {
  for (const Pixel pixel : {Pixel::rgba8, Pixel::r32f}) {
    for (const std::uint64_t radius : {0, 1, 3, 8, 20, 64, 1024}) {
      const Plan chosen =
          plan({.width = 7680, .height = 4320, .pixel = pixel, .radius = radius}, {});
      EXPECT_LE(chosen.scratch * 4, Capabilities().max_buffer_bytes);
      for (const Dispatch& dispatch : chosen.dispatches) {
        EXPECT_LE(dispatch.kernel.constants.front(), Capabilities().max_workgroup_invocations);
        EXPECT_LE(2 + 2 * dispatch.addresses.size() + dispatch.words.size(), 32U);
      }
    }
  }
}

TEST(FilterPlans, FollowTheProfile) {
  const FilterProblem problem{.width = 1920, .height = 1080, .radius = 2};
  for (const VariantInfo& favourite : filter_variants(roomy)) {
    Profile profile = estimated_profile(roomy);
    for (const VariantInfo& other : filter_variants(roomy)) {
      if (other.name != favourite.name) profile.tiles.at("filter/" + other.name).rate /= 1000;
    }
    Capabilities device = roomy;
    device.profile = std::make_shared<Profile>(profile);
    EXPECT_EQ(plan(problem, device).variant, favourite.name);
  }
}

TEST(FilterPlans, TakeTheLastVariantThoughAvoidedOnlyIfNoOtherIsLeft) {
  const FilterProblem tiny{.width = 64, .height = 32};
  KernelOptions options{.avoided = {"direct"}};
  ASSERT_EQ(plan(tiny, roomy).variant, "direct");
  EXPECT_NE(plan(tiny, roomy, options).variant, "direct");
  options.avoided = variants_taking(tiny, {});
  EXPECT_EQ(plan(tiny, roomy, options).variant, "direct");
}

TEST(FilterPlans, PassOverAPatchThatIsTooLongToUnroll) {
  FilterProblem problem = custom(7, 7, std::vector<float>(49, 1));
  problem.weights[0] = 2;
  problem.width = problem.height = 4096;
  EXPECT_NE(plan(problem, roomy).variant, "patch-128x32");
  EXPECT_NO_THROW(plan(problem, roomy, {.variant = "patch-128x32"}));
}

TEST(FilterPlans, RefuseByNameWhatIndicesCannotReach) {
  EXPECT_THAT([] { plan(FilterProblem{.width = 32768, .height = 16385}, roomy); },
              ThrowsMessage<Unsupported>(HasSubstr("the size of the image")));
  // Its row sums take 8 GiB, so they are made in bands.
  Capabilities large = roomy;
  large.max_buffer_bytes = std::uint64_t{1} << 40;
  const Plan banded = plan(FilterProblem{.width = 32768, .height = 16384, .radius = 64}, large);
  EXPECT_LE(banded.scratch, (std::uint64_t{1} << 29) + 1024);
  EXPECT_GT(banded.dispatches.size(), 8U);
}

}  // namespace
}  // namespace onegpu
