// What random problems meet too seldom: each block type in each family, and each output type.
#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "model/describe.hpp"
#include "support/device_test.hpp"

namespace onegpu::app::test {
namespace {

class Families : public DeviceTest {
 protected:
  /// The case once for each family that takes it, with that family's last tile.
  static std::vector<Case> with_each_family(const Case& the_case) {
    std::map<std::string, Case> by_family;
    const std::vector<VariantInfo> variants = gemm_variants(capabilities());
    for (const Case& forced : with_each_variant(the_case)) {
      by_family[std::ranges::find(variants, forced.variant, &VariantInfo::name)->family] = forced;
    }
    std::vector<Case> cases;
    for (const auto& [family, forced] : by_family) cases.push_back(forced);
    return cases;
  }

  static void expect_right(const std::string& problem, const std::vector<std::string>& families,
                           Fill fill = Fill::uniform) {
    for (Case& forced : with_each_family(parse_case(problem))) {
      forced.fill = fill;
      const auto is_its_family = [&](const auto& name) { return forced.variant.starts_with(name); };
      if (std::ranges::any_of(families, is_its_family)) expect_pass(forced);
    }
  }
};

class BlockTypes : public Families, public testing::WithParamInterface<int> {};

TEST_P(BlockTypes, AreRightInEachFamilyThatDecodesThem) {
  const TypeTraits& type = type_table.at(GetParam());
  // Rows that are one block apart start at every place within a chunk.
  const std::uint64_t k = 768 + type.block_elements % 256;
  const std::string problem = "gemm m=3 n=19 k=" + std::to_string(k) +
                              " dtype_b=" + std::string(type.name) +
                              " offset_b=" + std::to_string(type.block_elements);
  expect_right(problem + " dtype=f16", {"block-rows", "block-matrix", "fallback"});
  expect_right(problem + " narrow_to=q8", {"block-dots"});
  // The others are slow to compile, and use nothing more of a decoder.
  const auto layout = [](const TypeTraits& of) {
    const BlockCoding& c = of.coding;
    return std::tuple(of.kind, c.span, c.levels, c.scale_span, c.has_minimums);
  };
  if (std::ranges::find(type_table, layout(type), layout)->name != type.name) return;
  expect_right(problem + " dtype=f16", {"block-streamed"});
  expect_right(problem, {"block-split"});
}

INSTANTIATE_TEST_SUITE_P(All, BlockTypes,
                         testing::Range(static_cast<int>(DType::q4_0),
                                        static_cast<int>(type_table.size())));

TEST_F(Families, ThatRescaleAAreRightWithRowsOfAnyRange) {
  for (const Fill fill : {Fill::wide_range, Fill::special}) {
    expect_right("gemm m=5 n=9 k=512 batch=2 dtype_b=q4_k", {"block-split"}, fill);
    expect_right("gemm m=5 n=9 k=512 batch=2 dtype_b=mxfp4 narrow_to=q8", {"block-dots"}, fill);
  }
}

TEST_F(Families, AllStoreSixteenBitOutputs) {
  for (const std::string inputs : {"dtype=f16 dtype_c=bf16", "dtype_b=f16 dtype_c=f16"}) {
    for (Case& forced : with_each_family(parse_case("gemm m=9 n=20 k=40 beta=1 bias " + inputs))) {
      expect_pass(forced);
    }
  }
}

TEST_F(Families, IntegerSumsAreTheSameWithAndWithoutDotProducts) {
  DeviceOptions options = test_device_options();
  options.restrict_capabilities = [](Capabilities& device) { device.integer_dot = false; };
  Runner without_dots({options});
  const Case the_case = parse_case("gemm m=33 n=70 k=301 dtype_a=u8 dtype_b=s8 dtype_c=s32");
  EXPECT_EQ(test::expect_pass(without_dots, the_case).verification->digest,
            expect_pass(the_case).verification->digest);
}

TEST_F(Families, AFactorOfZeroLeavesTheScalesUnread) {
  expect_pass(parse_case("gemm m=5 n=6 k=7 dtype=s8 scales alpha=0 beta=1"));
}

TEST_F(Families, OneColumnIsTakenAsOneRow) {
  for (const std::string rest : {"bias beta=2", "trans_a trans_b", "batch=2 bias stride_b=0"}) {
    const Case the_case = parse_case("gemm m=300 n=1 k=520 variant=rows-1x2x512 " + rest);
    expect_pass(the_case);
    const auto& problem = std::get<GemmProblem>(the_case.problem);
    const Plan planned = plan(problem, capabilities(), {.variant = the_case.variant, .slices = 1});
    EXPECT_LT(planned.dispatches.front().workgroups, problem.m * problem.batch);
  }
}

}  // namespace
}  // namespace onegpu::app::test
