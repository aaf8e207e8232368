// Ranges of sizes, planned for a GPU that the tests do not run on.
#include "compile/size_range.hpp"

#include <gmock/gmock.h>

#include <algorithm>

#include "onegpu/error.hpp"
#include "support/made_up_gpu.hpp"

namespace onegpu::compiling {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Capabilities gpu = made_up_gpu();

constexpr GemmProblem layer{.m = 600, .n = 4096, .k = 4096, .dtype = DType::f16, .trans_b = true};

SizeRange range_of(const Problem& problem, const KernelOptions& options) {
  return {problem, gpu, options,
          [](const Problem& one, const KernelOptions& how) { return plan(one, gpu, how); }};
}

TEST(SizeRange, EverySizeFitsTheKernelsTheScratchAndThePreparationOfTheWhole) {
  GemmProblem floats = layer;
  floats.dtype = DType::f32;
  GemmProblem blocks = layer;
  blocks.dtype_b = DType::q4_k;
  GemmProblem routed = blocks;
  routed.experts = 16;
  for (const GemmProblem& problem : {layer, floats, blocks, routed}) {
    const SizeRange range = range_of(problem, {.prepared = true, .varying = "m"});
    const std::vector<Kernel> kernels = range.kernels();
    for (std::uint64_t m = 1; m <= problem.m; m += 1 + m / 16) {
      SCOPED_TRACE(m);
      const Plan sized = range.plan_at(m);
      EXPECT_EQ(sized.operands.at(2).end, m * problem.n * sizeof(float));
      EXPECT_EQ(sized.operands.size(), range.largest().operands.size());
      EXPECT_LE(sized.scratch, range.largest().scratch);
      EXPECT_EQ(sized.preparation, range.largest().preparation);
      for (const Dispatch& dispatch : sized.dispatches) {
        EXPECT_THAT(kernels, Contains(dispatch.kernel));
      }
    }
  }
}

TEST(SizeRange, OneRowKeepsItsOwnVariant) {
  GemmProblem one_row = layer;
  one_row.m = 1;
  const SizeRange range = range_of(layer, {.varying = "m"});
  EXPECT_EQ(range.plan_at(1).dispatches, plan(one_row, gpu).dispatches);
  EXPECT_NE(range.plan_at(1).variant, range.largest().variant);
}

TEST(SizeRange, TheNumberOfTilesIsNoConstantOfItsKernels) {
  GemmProblem narrow = layer;
  narrow.n = 64;
  // One row of tiles or more, and a last one that is whole or not.
  const KernelOptions options{.variant = "matrix-32x32x32", .slices = 1, .varying = "m"};
  EXPECT_EQ(range_of(narrow, options).kernels().size(), 4);
}

TEST(SizeRange, WhatCannotVaryIsRefused) {
  const auto expect_refusal = [](const KernelOptions& options, const char* cause) {
    EXPECT_THAT([&] { range_of(layer, options); },
                ThrowsMessage<InvalidArgument>(HasSubstr(cause)));
  };
  expect_refusal({.varying = "rows"}, "gemm has no field rows");
  expect_refusal({.varying = "dtype"}, "varying is dtype, but must be a size");
  expect_refusal({.varying = "m", .least = 601}, "least is 601, but must be from 1 to m = 600");
  const ConvProblem conv{.in_channels = 8,
                         .height = 1000,
                         .width = 8,
                         .out_channels = 8,
                         .kernel_h = 1,
                         .kernel_w = 3};
  EXPECT_THAT([&] { range_of(conv, {.varying = "height"}); },
              ThrowsMessage<Unsupported>(HasSubstr("built for the value of height")));
}

}  // namespace
}  // namespace onegpu::compiling
