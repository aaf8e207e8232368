#include <gmock/gmock.h>

#include "model/describe.hpp"
#include "model/operation.hpp"
#include "model/text.hpp"

namespace onegpu::app {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

auto refuses_with(const std::string& cause) {
  return testing::ThrowsMessage<InputError>(HasSubstr(cause));
}

Case gemm(GemmProblem problem) {
  problem.m = 64;
  problem.n = 48;
  problem.k = 32;
  return {.problem = problem};
}

Case conv(ConvProblem problem) {
  problem.in_channels = 4;
  problem.height = 9;
  problem.width = 8;
  problem.out_channels = 6;
  problem.kernel_h = 3;
  if (problem.kernel_w == 0) problem.kernel_w = 3;
  return {.problem = problem};
}

// Stored baselines are matched by these ids: they must never change.
TEST(Id, OfGemmIsPinned) {
  EXPECT_EQ(case_id(gemm({})), "gemm/m=64/n=48/k=32/fast");
  Case all = gemm({.dtype = DType::bf16,
                   .trans_a = true,
                   .trans_b = true,
                   .alpha = 0.1F,
                   .beta = -2,
                   .batch = 3,
                   .lda = 65,
                   .ldb = 33,
                   .ldc = 49,
                   .offset_a = 1,
                   .offset_b = 2,
                   .offset_c = 3,
                   .stride_a = 0,
                   .stride_b = 2000,
                   .stride_c = 4000,
                   .bias = true,
                   .activation = {ActivationKind::clip, 0, 6}});
  all.mode = Mode::deterministic;
  all.variant = "some";
  all.matrix_units = false;
  EXPECT_EQ(case_id(all),
            "gemm/m=64/n=48/k=32/dtype=bf16/trans_a/trans_b/alpha=0.1/beta=-2/batch=3/lda=65/"
            "ldb=33/ldc=49/offset_a=1/offset_b=2/offset_c=3/stride_a=0/stride_b=2000/"
            "stride_c=4000/bias/activation=clip:0:6/deterministic/variant=some/no_matrix_units");
}

TEST(Id, OfConvIsPinned) {
  EXPECT_EQ(case_id(conv({.stride_h = 2, .stride_w = 2})),
            "conv/in_channels=4/height=9/width=8/out_channels=6/kernel=3/stride=2/fast");
  EXPECT_EQ(case_id(conv({.batch = 2,
                          .kernel_w = 1,
                          .stride_w = 2,
                          .dilation_h = 2,
                          .pad_top = 1,
                          .pad_right = 1,
                          .groups = 2,
                          .dtype = DType::f16,
                          .bias = true,
                          .residual = true,
                          .activation = {ActivationKind::relu}})),
            "conv/batch=2/in_channels=4/height=9/width=8/out_channels=6/kernel_h=3/kernel_w=1/"
            "stride_w=2/dilation_h=2/pad_top=1/pad_right=1/groups=2/dtype=f16/bias/residual/"
            "activation=relu/fast");
}

TEST(Id, IsOneForEverySpellingOfAProblem) {
  EXPECT_EQ(case_id(gemm({.batch = 2, .lda = 32, .ldb = 48, .ldc = 48, .stride_a = 64 * 32})),
            case_id(gemm({.batch = 2})));
  EXPECT_EQ(case_id(conv({.auto_pad = AutoPad::same_upper})),
            "conv/in_channels=4/height=9/width=8/out_channels=6/kernel=3/pad=1/fast");
}

TEST(Id, LeavesOutHowACaseIsCheckedAndWhereItsShaderLies) {
  Case the_case = gemm({});
  the_case.seed = 7;
  the_case.name = "layer";
  the_case.producer = GuestShader{"some/folder/mine.comp"};
  EXPECT_EQ(case_id(the_case), "gemm/m=64/n=48/k=32/fast/shader=mine.comp");
}

TEST(RerunCommand, HoldsAllThatChangesTheRunAndQuotesText) {
  Case the_case = gemm({.trans_b = true, .beta = -1});
  the_case.mode = Mode::deterministic;
  the_case.matrix_units = false;
  the_case.seed = 7;
  the_case.inputs["a"] = "it's $HOME.npy";
  the_case.name = "left out";
  EXPECT_EQ(rerun_command(the_case),
            "onegpu-bench gemm --m 64 --n 48 --k 32 --trans-b --beta=-1 --mode deterministic "
            "--no-matrix-units --seed 7 --input 'a=it'\\''s $HOME.npy'");
}

TEST(PlannedResult, HoldsEveryFieldResolved) {
  const Result result = planned_result(gemm({.trans_a = true}));
  const Result routed = planned_result(gemm({.experts = 2}));
  EXPECT_EQ(routed.problem.size(), model_named("gemm").fields.size());
  EXPECT_EQ(result.problem.size(), routed.problem.size() - 4) << "it lacks the fields of experts";
  EXPECT_THAT(result.problem, testing::Contains(testing::Pair("lda", FieldValue(64UL))));
  EXPECT_EQ(result.status, Status::planned);
}

TEST(Values, IntegersAsPeopleWriteThem) {
  for (const char* text : {"4096", " 4096 ", "+4096", "4096.0", "4.096e3", "4096.000"}) {
    EXPECT_EQ(parse_integer(text), 4096U) << text;
  }
  EXPECT_EQ(parse_integer("18446744073709551615"), ~std::uint64_t{0});
  EXPECT_THAT([] { parse_integer("18446744073709551616"); }, refuses_with("overflows"));
  EXPECT_THAT([] { parse_integer("-3"); }, refuses_with("negative"));
  EXPECT_THAT([] { parse_integer("2.5"); }, refuses_with("fractional"));
  EXPECT_THAT([] { parse_integer("1,024"); }, refuses_with("ambiguous"));
  EXPECT_THAT([] { parse_integer("2.000"); }, refuses_with("ambiguous"));
  EXPECT_THAT([] { parse_integer("12x"); }, refuses_with("not a number"));
  EXPECT_THAT([] { parse_integer(""); }, refuses_with("not a number"));
}

TEST(Values, RangesIncludeTheirEnds) {
  EXPECT_THAT(parse_range("64:512:*2", 10), ElementsAre(64, 128, 256, 512));
  EXPECT_THAT(parse_range("1:8:+3", 10), ElementsAre(1, 4, 7));
  EXPECT_THAT(parse_range("2:4", 10), ElementsAre(2, 3, 4));
  EXPECT_EQ(parse_range("1:18446744073709551615:*2", 100).size(), 64U);
  EXPECT_THAT([] { parse_range("4:2", 10); }, refuses_with("ends before"));
  EXPECT_THAT([] { parse_range("1:8:*1", 10); }, refuses_with("never advances"));
  EXPECT_THAT([] { parse_range("1:11", 10); }, refuses_with("limit"));
}

TEST(Values, ActivationsCarryTheirConstants) {
  EXPECT_EQ(to_text(parse_activation("LeakyRelu")), "leaky-relu:0.01");
  EXPECT_EQ(to_text(parse_activation("hard_sigmoid")), "hard-sigmoid:0.2:0.5");
  EXPECT_EQ(parse_activation("clip:-1:6"), (Activation{ActivationKind::clip, -1, 6}));
  EXPECT_THAT([] { parse_activation("relu:6"); }, refuses_with("too many constants"));
  EXPECT_THAT([] { parse_activation("gelu"); }, refuses_with("did you mean 'gelu-erf'"));
}

TEST(Values, FractionsAndSwitches) {
  EXPECT_EQ(parse_fraction("10%"), 0.1);
  EXPECT_EQ(parse_fraction("0.25"), 0.25);
  EXPECT_THAT([] { parse_fraction("5"); }, refuses_with("write 5%"));
  EXPECT_TRUE(parse_switch(" Yes"));
  EXPECT_FALSE(parse_switch("FALSE"));
  EXPECT_THAT([] { parse_switch("ture"); }, refuses_with("did you mean 'true'"));
  EXPECT_THAT([] { parse_real("nan"); }, refuses_with("finite"));
}

TEST(Glob, MustFitTheWholeText) {
  EXPECT_TRUE(matches_glob("gemm/*/k=3?/*", "gemm/m=1/n=2/k=32/fast"));
  EXPECT_TRUE(matches_glob("*a*a", "banana"));
  EXPECT_FALSE(matches_glob("gemm", "gemm/m=1"));
  EXPECT_FALSE(matches_glob("*n", "banana"));
}

}  // namespace
}  // namespace onegpu::app
