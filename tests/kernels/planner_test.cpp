// Planners, given devices that the tests do not run on.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "model/describe.hpp"
#include "model/operation.hpp"
#include "onegpu/error.hpp"
#include "ops/operation.hpp"
#include "support/cases.hpp"
#include "vulkan/spirv.hpp"

namespace onegpu::app::test {
namespace {

using testing::HasSubstr;

Capabilities gpu(std::uint32_t subgroup, std::uint32_t shared_kib,
                 std::vector<MatrixShape> shapes) {
  return {.max_workgroup_invocations = 1024,
          .max_shared_bytes = shared_kib * 1024,
          .max_buffer_bytes = std::uint64_t{1} << 32,
          .subgroup_size = subgroup,
          .compute_units = 60,
          .max_loop_steps = 1U << 19,
          .subgroup_arithmetic = true,
          .storage_16bit = true,
          .matrix_shapes = std::move(shapes),
          .integer_dot = true};
}

Capabilities usual_gpu() {
  return gpu(32, 48, {{DType::f16, 16, 16, 16}, {DType::bf16, 16, 16, 16}});
}

std::map<std::string, Capabilities> devices() {
  Capabilities words_only = usual_gpu();
  words_only.storage_16bit = false;
  Capabilities few_threads = gpu(128, 16, {{DType::f16, 16, 16, 16}});
  few_threads.max_workgroup_invocations = 128;
  return {{"the smallest", {}},
          {"usual", usual_gpu()},
          {"subgroups of 64", gpu(64, 64, {{DType::f16, 16, 16, 16}})},
          {"oblong fragments", gpu(16, 32, {{DType::f16, 8, 16, 16}, {DType::bf16, 8, 16, 16}})},
          {"no pinned subgroups", gpu(0, 32, {{DType::f16, 16, 16, 16}})},
          {"no 16-bit storage", words_only},
          {"one subgroup a workgroup", few_threads}};
}

std::vector<Problem> problems() {
  std::vector<Problem> all;
  for (const char* words : {
           "gemm m=4096 n=4096 k=4096 trans_b",
           "gemm m=4095 n=4095 k=4095 dtype=f16",
           "gemm m=1 n=14336 k=4096 dtype=bf16 trans_b",
           "gemm m=64 n=64 k=1000000 dtype=f16",
           "gemm m=8 n=8 k=8 batch=1000000",
           "gemm m=20000000 n=1 k=1",
           "gemm m=4 n=14336 k=4096 dtype=f16 dtype_b=q6_k",
           "gemm m=512 n=14336 k=4096 dtype_b=q8_0",
           "gemm m=512 n=14336 k=4096 dtype=s8 dtype_c=s32",
           "gemm m=1 n=768 k=2048 dtype_b=q4_k experts=128 experts_used=8",
           "gemm m=300 n=768 k=2048 dtype=f16 dtype_b=mxfp4 experts=32 experts_used=4",
           "gemm m=2048 n=1024 k=4096 dtype=bf16 trans_b experts=8 experts_used=2 a_per_expert",
           "conv batch=32 in_channels=64 height=56 width=56 out_channels=64 kernel=3 pad=1",
           "conv batch=9 in_channels=3 height=224 width=224 out_channels=64 kernel=7 dtype=f16",
           "conv batch=64 in_channels=144 groups=144 height=56 width=56 out_channels=144 kernel=3",
       }) {
    all.push_back(parse_case(words).problem);
  }
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    all.insert(all.end(), {random_gemm(seed), random_conv(seed), random_general_conv(seed),
                           random_filter(seed)});
  }
  return all;
}

/// What a module asks of a device, once its constants are set.
struct Demands {
  std::uint64_t threads = 1;
  bool storage_16bit = false, matrices = false;
};

Demands demands_of(const Kernel& kernel) {
  constexpr std::uint32_t capability = 17;
  constexpr std::uint32_t storage_16bit = 4433;
  constexpr std::uint32_t cooperative_matrix = 6022;
  const std::span<const vk::Module> modules = vk::embedded_modules();
  const auto found = std::ranges::find(modules, kernel.shader, &vk::Module::name);
  // Every shader takes its workgroup's size from constant 0.
  Demands demands{.threads = kernel.constants.at(0)};
  if (found == modules.end()) {
    demands.matrices = true;
    EXPECT_NE(build_limitation(), "") << "there is no shader " << kernel.shader;
    return demands;
  }
  for (std::size_t at = 5; (found->code[at] & 0xffff) == capability; at += 2) {
    demands.storage_16bit |= found->code[at + 1] == storage_16bit;
    demands.matrices |= found->code[at + 1] == cooperative_matrix;
  }
  return demands;
}

void expect_runnable(const Kernel& kernel, const Capabilities& device,
                     const KernelOptions& options) {
  SCOPED_TRACE(kernel.shader);
  const Demands demands = demands_of(kernel);
  EXPECT_LE(demands.threads, device.max_workgroup_invocations);
  EXPECT_TRUE(device.storage_16bit || !demands.storage_16bit);
  if (kernel.subgroup_size != 0) {
    EXPECT_EQ(kernel.subgroup_size, device.subgroup_size);
    EXPECT_EQ(demands.threads % kernel.subgroup_size, 0);
  }
  if (demands.matrices) {
    EXPECT_NE(kernel.subgroup_size, 0);
    EXPECT_FALSE(device.matrix_shapes.empty());
    EXPECT_TRUE(options.matrix_units && options.mode == Mode::fast);
  }
}

void expect_within_limits(const Plan& plan, const Capabilities& device,
                          const KernelOptions& options) {
  constexpr std::size_t push_words = 32;
  SCOPED_TRACE(plan.variant);
  EXPECT_LE(plan.scratch, std::min(options.max_scratch, device.max_buffer_bytes / sizeof(float)));
  EXPECT_FALSE(plan.dispatches.empty());
  for (const Dispatch& dispatch : plan.dispatches) {
    expect_runnable(dispatch.kernel, device, options);
    EXPECT_GT(dispatch.workgroups, 0);
    EXPECT_LE(2 + 2 * dispatch.addresses.size() + dispatch.words.size(), push_words);
    for (const Address& address : dispatch.addresses) {
      const bool in_scratch = address.operand == Address::scratch;
      const std::uint64_t end =
          in_scratch ? plan.scratch * sizeof(float) : plan.operands.at(address.operand).end;
      // The address of an operand that is not used is never read.
      EXPECT_TRUE(end == 0 || address.offset < end) << dispatch.kernel.shader;
    }
  }
}

void for_each_pair(const std::function<void(const Problem&, const Capabilities&)>& check) {
  for (const auto& [device_name, device] : devices()) {
    for (const Problem& problem : problems()) {
      SCOPED_TRACE(device_name + ": " + case_id({problem}));
      check(problem, device);
      if (testing::Test::HasFailure()) return;
    }
  }
}

/// Such a problem is bad input in deterministic mode.
bool permits_rounding(const Problem& problem) {
  const auto* conv = std::get_if<ConvProblem>(&problem);
  return conv != nullptr && (conv->narrow_to != Narrowing::none || conv->accumulate != DType::f32);
}

/// Without 16-bit storage, only `fallback` runs, and it decodes block weights into the scratch.
bool decodes_into_scratch(const Problem& problem, const Capabilities& device) {
  const auto* gemm = std::get_if<GemmProblem>(&problem);
  return gemm != nullptr && is_block(gemm->type_b()) && !device.storage_16bit;
}

TEST(Planners, EveryDeviceGetsAPlanWithinItsLimits) {
  for_each_pair([](const Problem& problem, const Capabilities& device) {
    for (const KernelOptions& options :
         {KernelOptions{}, {.mode = Mode::deterministic}, {.matrix_units = false}}) {
      if (options.mode == Mode::deterministic && permits_rounding(problem)) continue;
      expect_within_limits(operation_of(problem)->plan(device, options), device, options);
    }
  });
}

TEST(Planners, AForcedVariantFitsOrIsUnsupported) {
  std::size_t fitting = 0;
  for_each_pair([&](const Problem& problem, const Capabilities& device) {
    for (const VariantInfo& variant : model_of(problem).variants(device)) {
      const KernelOptions options{.variant = variant.name};
      try {
        const Plan plan = operation_of(problem)->plan(device, options);
        EXPECT_EQ(plan.variant, variant.name);
        EXPECT_EQ(variant.unavailable_reason, "") << variant.name;
        expect_within_limits(plan, device, options);
        ++fitting;
      } catch (const Unsupported& refusal) {
        EXPECT_STRNE(refusal.what(), "");
      }
    }
  });
  EXPECT_GT(fitting, devices().size() * problems().size());
}

TEST(Planners, LittleScratchIsEnoughOrIsNamed) {
  for_each_pair([](const Problem& problem, const Capabilities& device) {
    const auto operation = operation_of(problem);
    const Plan unlimited = operation->plan(device, {});
    const std::uint64_t wanted = unlimited.scratch;
    EXPECT_NO_THROW(static_cast<void>(operation->plan(device, {.max_scratch = wanted})));
    for (const std::uint64_t limit : {std::uint64_t{0}, wanted / 3}) {
      const KernelOptions options{.max_scratch = limit};
      try {
        expect_within_limits(operation->plan(device, options), device, options);
      } catch (const Unsupported& refusal) {
        // A table of weights, or a sum that is too long for one loop, cannot do without.
        EXPECT_TRUE(!unlimited.table.empty() || decodes_into_scratch(problem, device) ||
                    operation->reference_cost() > device.max_loop_steps);
        EXPECT_THAT(refusal.what(), HasSubstr("scratch"));
      }
    }
  });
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
  for (const Capabilities& device : {Capabilities{}, usual_gpu()}) {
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
  const std::vector<VariantInfo> variants = gemm_variants(usual_gpu());
  const std::string matrix = std::ranges::find_if(variants, [](const VariantInfo& variant) {
                               return variant.matrix_units && variant.dtypes[0] == DType::f16;
                             })->name;
  EXPECT_NO_THROW(plan(problem, usual_gpu(), {.variant = matrix}));
  EXPECT_THROW(plan(problem, {}, {.variant = matrix}), Unsupported);
  EXPECT_THROW(plan(problem, usual_gpu(), {Mode::deterministic, matrix}), Unsupported);
  EXPECT_THROW(plan(problem, usual_gpu(), {Mode::fast, matrix, false}), Unsupported);
  EXPECT_THROW(plan(GemmProblem{1 << 20, 1 << 20, 1}, usual_gpu()), Unsupported);
  EXPECT_THROW(plan(problem, usual_gpu(), {.variant = "no-such-variant"}), InvalidArgument);
}

}  // namespace
}  // namespace onegpu::app::test
