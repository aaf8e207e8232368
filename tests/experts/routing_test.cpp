// The ids that the tool makes, and the reference and the plans of routed products.
#include "ops/gemm/routing.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <numeric>
#include <set>
#include <vector>

#include "ops/operation.hpp"
#include "support/cases.hpp"
#include "verify/check.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app::test {
namespace {

using testing::ElementsAre;

constexpr GemmProblem layer{.m = 512, .n = 8, .k = 8, .experts = 128, .experts_used = 8};

/// The rows of each expert, the fullest first.
std::vector<std::uint64_t> loads_of(const Array& ids) {
  std::vector<std::uint64_t> loads(*layer.experts);
  for (std::uint64_t i = 0; i < ids.size(); ++i) ++loads.at(ids.bits(i));
  std::ranges::sort(loads, std::greater());
  return loads;
}

std::uint64_t tokens_with_a_repeat(const Array& ids) {
  std::uint64_t tokens = 0;
  for (std::uint64_t first = 0; first < ids.size(); first += layer.experts_used) {
    std::set<std::uint32_t> experts;
    for (std::uint64_t i = 0; i < layer.experts_used; ++i) experts.insert(ids.bits(first + i));
    tokens += experts.size() < layer.experts_used ? 1 : 0;
  }
  return tokens;
}

TEST(Routings, SpreadTheRowsAsTheirNamesSay) {
  const auto uniform = loads_of(generate_ids(layer, Routing::uniform, 1));
  EXPECT_LT(uniform.front(), 2 * 32);
  EXPECT_GT(uniform.back(), 32 / 3);
  const auto skewed = loads_of(generate_ids(layer, Routing::skewed, 1));
  EXPECT_GT(std::reduce(skewed.begin(), skewed.begin() + 16), 4096 / 2);
  EXPECT_GE(std::ranges::count(skewed, 0), 32);
  const auto same = loads_of(generate_ids(layer, Routing::same, 1));
  EXPECT_EQ(std::ranges::count(same, layer.m), layer.experts_used);
}

TEST(Routings, GiveEverySeedOtherExpertsAndTheSameWork) {
  for (const Routing routing : {Routing::uniform, Routing::skewed, Routing::same}) {
    GemmProblem few = layer;
    few.m = 9;
    few.routing = routing;
    const Array one = generate_ids(few, routing, 1);
    const Array other = generate_ids(few, routing, 2);
    EXPECT_NE(values_of(one), values_of(other));
    EXPECT_EQ(loads_of(one), loads_of(other));
    EXPECT_EQ(experts_hit(few), 128 - std::ranges::count(loads_of(one), 0));
    EXPECT_EQ(tokens_with_a_repeat(one), 0);
  }
}

TEST(Routings, RepeatExpertsWithNoMoreRowsThanTokens) {
  Array ids = generate_ids(layer, Routing::same, 1);
  repeat_experts(layer, ids);
  EXPECT_EQ(tokens_with_a_repeat(ids), layer.m);
  EXPECT_EQ(loads_of(ids).front(), layer.m);
}

TEST(RoutedProducts, CountOnlyTheBytesOfTheExpertsThatAreHit) {
  const auto operation =
      operation_of(parse_case("gemm m=1 n=4 k=8 experts=64 experts_used=2").problem);
  EXPECT_EQ(operation->bytes(), 4 * (8 + 2 * 4 * 8 + 2 * 4 + 2));
  EXPECT_EQ(operation->flops(), 2 * 2 * 4 * 8);
}

std::vector<double> reference_values(const Operation& operation, const Arrays& inputs) {
  const Extent whole = operation.extent();
  Expected expected;
  operation.reference(inputs)->evaluate({0, 0, 0, whole.rows, whole.columns}, Tolerance::none,
                                        expected);
  return expected.values;
}

TEST(RoutedProducts, HaveTheKnownReference) {
  Arrays inputs;
  inputs.emplace("a", array_of({2, 2}, {1, 10, 100, 1000}));
  inputs.emplace("b", array_of({3, 2, 1}, {1, 2, 3, 4, 5, 6}));
  inputs.emplace("bias", array_of({3, 1}, {0.25, 0.5, 0.75}));
  inputs.emplace("ids", array_of({2, 2}, {2, 0, 1, 1}, DType::s32));
  const auto operation =
      operation_of(parse_case("gemm m=2 n=1 k=2 experts=3 experts_used=2 bias").problem);
  EXPECT_THAT(reference_values(*operation, inputs), ElementsAre(65.75, 21.25, 4300.5, 4300.5));
}

TEST(RoutedProducts, HaveChecksumsThatSeeAnyWrongElement) {
  const Case the_case = parse_case("gemm m=70 n=90 k=32 experts=5 experts_used=3 bias beta=1");
  const auto operation = operation_of(the_case.problem);
  const Arrays inputs = make_inputs(*operation, the_case, {Pass::routing, 1});
  const std::vector<double> right = reference_values(*operation, inputs);
  Array output = array_of(operation->output().shape, {right.begin(), right.end()});
  const auto checked = [&] {
    return check({*operation, inputs, output}, {Tolerance::integers},
                 scope_of(Pass::routing, *operation, false, 0));
  };
  EXPECT_TRUE(checked().checksummed);
  EXPECT_TRUE(checked().passed());
  output.set(9999, output.get(9999) + 2);
  EXPECT_EQ(checked().wrong_checksums, 2);
}

}  // namespace
}  // namespace onegpu::app::test
