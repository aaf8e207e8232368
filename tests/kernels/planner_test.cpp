// The planners' tables and refusals. tests/properties/ has what holds for every plan.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "model/operation.hpp"
#include "onegpu/error.hpp"
#include "onegpu/profile.hpp"
#include "support/cases.hpp"
#include "support/made_up_gpu.hpp"

namespace onegpu::app::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Planners, FewRowsOrColumnsGetAFamilyThatIsMadeForThem) {
  Capabilities h100 = made_up_gpu();
  h100.profile = builtin_profile("NVIDIA H100");
  for (const auto& [fields, family] :
       std::map<std::string, std::string>{{"m=1 n=5120 k=3584 dtype=f16", "columns-"},
                                          {"m=3 n=5120 k=3584", "columns-"},
                                          {"m=5120 n=2 k=3584 trans_a", "columns-"},
                                          {"m=12 n=4096 k=3584 dtype=f16", "thin-16x"},
                                          {"m=24 n=13824 k=3584 trans_b", "thin-split-"},
                                          {"m=64 n=13824 k=3584", "thin-split-"},
                                          {"m=13824 n=40 k=3584 trans_b", "thin-split-"}}) {
    EXPECT_THAT(plan(parse_case("gemm " + fields).problem, h100).variant, StartsWith(family))
        << fields;
  }
}

TEST(Planners, EachTableHasDistinctNamesAndEndsInAVariantForAnyDevice) {
  for (const OperationModel& model : operation_models()) {
    const std::vector<VariantInfo> variants = model.variants({});
    for (const VariantInfo& variant : variants) {
      EXPECT_EQ(std::ranges::count(variants, variant.name, &VariantInfo::name), 1) << variant.name;
      EXPECT_FALSE(variant.deterministic && variant.matrix_units) << variant.name;
    }
    EXPECT_EQ(variants.back().unavailable_reason, "");
    EXPECT_TRUE(variants.back().deterministic);
  }
}

template <typename P>
void expect_refused(P problem, const std::string& field,
                    const std::type_identity_t<std::function<void(P&)>>& spoil) {
  ASSERT_NO_THROW(resolve(problem));
  spoil(problem);
  for (const Capabilities& device : {Capabilities{}, made_up_gpu()}) {
    EXPECT_THAT([&] { plan(problem, device); },
                testing::Throws<InvalidArgument>(
                    testing::AllOf(testing::Property(&InvalidArgument::field, field),
                                   testing::Property(&InvalidArgument::what, HasSubstr(field)))));
  }
}

TEST(Refusals, NameTheFieldOfAGemm) {
  const GemmProblem good{.m = 4, .n = 5, .k = 6, .batch = 2};
  expect_refused(good, "m", [](auto& p) { p.m = 0; });
  expect_refused(good, "k", [](auto& p) { p.k = ~std::uint64_t{0}; });
  expect_refused(good, "n", [](auto& p) { p.n = std::uint64_t{1} << 55; });
  expect_refused(good, "lda", [](auto& p) { p.lda = 5; });
  expect_refused(good, "ldb", [](auto& p) { p.trans_b = true, p.ldb = 5; });
  expect_refused(good, "ldc", [](auto& p) { p.ldc = 4; });
  expect_refused(good, "stride_c", [](auto& p) { p.stride_c = 19; });
  expect_refused(good, "offset_b", [](auto& p) { p.offset_b = ~std::uint64_t{0}; });
  expect_refused(good, "beta", [](auto& p) { p.beta = std::numeric_limits<float>::infinity(); });
  expect_refused(good, "activation", [](auto& p) { p.activation = {ActivationKind::clip, 6, 0}; });
}

TEST(Refusals, NameTheFieldOfRoutedExperts) {
  const GemmProblem dense{.m = 4, .n = 5, .k = 6};
  expect_refused(dense, "experts_used", [](auto& p) { p.experts_used = 2; });
  expect_refused(dense, "a_per_expert", [](auto& p) { p.a_per_expert = true; });
  expect_refused(dense, "routing", [](auto& p) { p.routing = Routing::same; });
  const GemmProblem routed{.m = 4, .n = 5, .k = 6, .experts = 3};
  expect_refused(routed, "experts", [](auto& p) { p.experts = 0; });
  expect_refused(routed, "experts", [](auto& p) { p.experts = std::uint64_t{1} << 31; });
  expect_refused(routed, "experts_used", [](auto& p) { p.experts_used = 4; });
  expect_refused(routed, "batch", [](auto& p) { p.batch = 2; });
  expect_refused(routed, "trans_a", [](auto& p) { p.trans_a = true; });
  expect_refused(routed, "stride_b", [](auto& p) { p.stride_b = 0; });
}

TEST(Refusals, NameTheFieldOfAConvolution) {
  const ConvProblem good{1, 6, 5, 5, 4, 3, 3};
  expect_refused(good, "stride_w", [](auto& p) { p.stride_w = 0; });
  expect_refused(good, "groups", [](auto& p) { p.groups = 0; });
  expect_refused(good, "in_channels", [](auto& p) { p.groups = 4; });
  expect_refused(good, "out_channels", [](auto& p) { p.groups = 3; });
  expect_refused(good, "kernel_h", [](auto& p) { p.dilation_h = 3; });
  expect_refused(good, "pad_left", [](auto& p) { p.pad_left = 1, p.auto_pad = AutoPad::valid; });
}

TEST(Refusals, WhatAnotherDeviceOrModeCouldRunIsUnsupported) {
  const GemmProblem problem{.m = 64, .n = 64, .k = 64, .dtype = DType::f16};
  const std::vector<VariantInfo> variants = gemm_variants(made_up_gpu());
  const std::string matrix = std::ranges::find_if(variants, [](const VariantInfo& variant) {
                               return variant.matrix_units && variant.dtypes[0] == DType::f16;
                             })->name;
  EXPECT_NO_THROW(plan(problem, made_up_gpu(), {.variant = matrix}));
  EXPECT_THROW(plan(problem, {}, {.variant = matrix}), Unsupported);
  EXPECT_THROW(plan(problem, made_up_gpu(), {Mode::deterministic, matrix}), Unsupported);
  EXPECT_THROW(plan(problem, made_up_gpu(), {Mode::fast, matrix, false}), Unsupported);
  EXPECT_THROW(plan(GemmProblem{1 << 20, 1 << 20, 1}, made_up_gpu()), Unsupported);
  EXPECT_THROW(plan(problem, made_up_gpu(), {.variant = "no-such-variant"}), InvalidArgument);
}

TEST(Refusals, NameMoreWorkgroupsThanAWordHolds) {
  const GemmProblem problem{.m = 1, .n = 1, .k = 1, .batch = std::uint64_t{1} << 33};
  EXPECT_THAT([&] { plan(problem, made_up_gpu(), {.variant = "fused-split-64x64x32"}); },
              testing::ThrowsMessage<Unsupported>(HasSubstr("workgroups")));
}

TEST(Refusals, NameWhatAPassBesideTheMainLoopLacks) {
  Capabilities few_threads = made_up_gpu();
  few_threads.max_workgroup_invocations = 64;
  ConvProblem conv{1, 8, 1, 1, 1, 1, 1};
  conv.layout = ConvLayout::nhwc;
  conv.dtype = DType::f16;
  EXPECT_THAT([&] { plan(conv, few_threads, {.variant = "strips-64x64x32"}); },
              testing::ThrowsMessage<Unsupported>(HasSubstr("the size of a workgroup is 128")));
  const GemmProblem wide{.m = 1, .n = 1 << 20, .k = 1000};
  EXPECT_THAT([&] { plan(wide, {.max_buffer_bytes = std::uint64_t{1} << 32}); },
              testing::ThrowsMessage<Unsupported>(HasSubstr("16-bit storage")));
}

}  // namespace
}  // namespace onegpu::app::test
