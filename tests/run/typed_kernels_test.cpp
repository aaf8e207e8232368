// What random problems meet too seldom: each block type in each family, and each output type.
#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "model/describe.hpp"
#include "support/device_test.hpp"

namespace onegpu::app::test {
namespace {

class Families : public DeviceTest {
 protected:
  static void expect_right(const std::string& problem, const std::set<std::string>& families,
                           Fill fill = Fill::uniform) {
    for (Case& forced : with_families(parse_case(problem), families)) {
      forced.fill = fill;
      expect_pass(forced);
    }
  }
};

class BlockTypes : public Families, public testing::WithParamInterface<int> {
 protected:
  const TypeTraits& type = type_table.at(GetParam());
  // Rows that are one block apart start at every place within a chunk.
  const std::string problem = "gemm m=3 n=19 k=" + std::to_string(768 + type.block_elements % 256) +
                              " dtype_b=" + std::string(type.name) +
                              " offset_b=" + std::to_string(type.block_elements);
};

/// Only the larger tile of block-streamed takes such a type.
bool has_wide_span(int type) { return type_table.at(type).coding.span > 64; }

TEST_P(BlockTypes, AreRightInEachFamilyThatDecodesThem) {
  expect_right(problem + " dtype=f16", {"block-rows", "block-matrix", "fallback"});
  expect_right(problem + " narrow_to=q8", {"block-dots"});
  // The others are slow to compile, and use nothing more of a decoder.
  const auto layout = [](const TypeTraits& of) {
    const BlockCoding& c = of.coding;
    return std::tuple(of.kind, c.span, c.levels, c.scale_span, c.has_minimums);
  };
  if (std::ranges::find(type_table, layout(type), layout)->name != type.name) return;
  if (!has_wide_span(GetParam())) expect_right(problem + " dtype=f16", {"block-streamed"});
  expect_right(problem, {"block-split"});
}

INSTANTIATE_TEST_SUITE_P(All, BlockTypes,
                         testing::Range(static_cast<int>(DType::q4_0),
                                        static_cast<int>(type_table.size())));

class WideSpans : public BlockTypes {};

TEST_P(WideSpans, AreRightInBlockStreamed) {
  if (capabilities().max_shared_bytes <= 32 * 1024) GTEST_SKIP() << "needs more shared memory";
  if (capabilities().matrix_shapes.empty()) GTEST_SKIP() << "the device has no matrix units";
  expect_right(problem + " dtype=f16", {"block-streamed"});
}

std::vector<int> types_with_wide_spans() {
  std::vector<int> types;
  for (int type = 0; type < std::ssize(type_table); ++type) {
    if (has_wide_span(type)) types.push_back(type);
  }
  return types;
}

INSTANTIATE_TEST_SUITE_P(GpuOnly, WideSpans, testing::ValuesIn(types_with_wide_spans()),
                         [](const auto& type) { return std::string(type_table[type.param].name); });

TEST_F(Families, ThatRescaleAAreRightWithRowsOfAnyRange) {
  for (const Fill fill : {Fill::wide_range, Fill::special}) {
    expect_right("gemm m=5 n=9 k=512 batch=2 dtype_b=q4_k", {"block-split"}, fill);
    expect_right("gemm m=5 n=9 k=512 batch=2 dtype_b=mxfp4 narrow_to=q8", {"block-dots"}, fill);
  }
}

// The tiles deal A out to their threads in different ways, and the last step ends within a turn.
TEST_F(Families, EachTileOfDotProductsIsRightOverSeveralSteps) {
  const std::string problem = "gemm m=3 n=9 k=4384 trans_b dtype_b=mxfp4 narrow_to=q8";
  for (const std::string experts : {"", " experts=3 experts_used=2"}) {
    int tiles = 0;
    for (const Case& forced : with_each_variant(parse_case(problem + experts))) {
      if (forced.variant.find("block-dots") == std::string::npos) continue;
      expect_pass(forced);
      ++tiles;
    }
    EXPECT_EQ(tiles > 0, capabilities().integer_dot && build_limitation().empty());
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
  if (!capabilities().integer_dot) GTEST_SKIP() << "the device has no integer dot products";
  Runner without_dots = runner_with([](Capabilities& device) { device.integer_dot = false; });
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
