// The library on devices that lack something, and on matrices that one dispatch cannot span.
// The fault layer makes the lack real: a kernel that ignores it is refused.
#include <algorithm>
#include <cstdlib>

#include "model/operation.hpp"
#include "onegpu/resources.hpp"
#include "ops/operation.hpp"
#include "run/compile_ahead.hpp"
#include "support/device_test.hpp"
#include "support/variable.hpp"

namespace onegpu::app::test {
namespace {

std::string layer_folders() {
  const char* given = std::getenv("VK_LAYER_PATH");
  return std::string(given != nullptr ? given : "/usr/share/vulkan/explicit_layer.d") +
         ":" ONEGPU_FAULT_LAYER_DIR;
}

/// The validation layer comes first, so it holds the kernels to what the fault layer reports.
class FaultyDevice : public testing::Test {
  Variable path_{"VK_LAYER_PATH", layer_folders()};
  Variable layers_{"VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation:VK_LAYER_ONEGPU_faults"};
};

/// Compiles each variant that claims to run the case, and returns how many do not claim it.
int compile_each_variant(const Device& device, const Case& the_case) {
  int refusals = 0;
  for (const VariantInfo& variant : model_of(the_case.problem).variants(device.capabilities())) {
    SCOPED_TRACE(variant.name);
    Plan plan;
    try {
      plan = operation_of(the_case.problem)->plan(device.capabilities(), {.variant = variant.name});
    } catch (const Unsupported&) {
      refusals += variant.unavailable_reason.empty() ? 0 : 1;
      continue;
    }
    for (const Kernel& kernel : kernels_of(plan)) EXPECT_NO_THROW(compile(device, kernel));
  }
  return refusals;
}

TEST_F(FaultyDevice, TheSmallestDeviceGetsAKernelThatFits) {
  const Variable fault("ONEGPU_FAULT", "smallest");
  Runner small = runner_with(nullptr);
  ASSERT_EQ(small.device().capabilities().max_shared_bytes, Capabilities().max_shared_bytes);
  const char* const conv = "conv in_channels=8 out_channels=8 height=7 width=7 kernel=3 dtype=f16";
  for (const char* words :
       {"gemm m=200 n=200 k=256", "gemm dtype=f16 m=77 n=77 k=80 trans_b", conv}) {
    expect_pass(small, parse_case(words));
    EXPECT_GT(compile_each_variant(small.device(), parse_case(words)), 0);
  }
  Runner without_features = runner_with([](Capabilities& device) { device = {}; });
  EXPECT_EQ(expect_pass(without_features, parse_case(conv)).variant, "fallback");
}

TEST_F(FaultyDevice, NoSubgroupSizeIsAssumed) {
  const Variable fault("ONEGPU_FAULT", "subgroups");
  Runner unpinned = runner_with([](Capabilities& device) { device.subgroup_size = 0; });
  for (const char* words : {"gemm dtype=f16 m=1 n=45 k=128 batch=8 stride_a=0 trans_b",
                            "gemm dtype=f16 m=64 n=45 k=128 batch=8 stride_a=0 trans_b",
                            "gemm dtype=f16 dtype_b=q4_0 m=4 n=45 k=128"}) {
    expect_pass(unpinned, parse_case(words));
    compile_each_variant(unpinned.device(), parse_case(words));
  }
}

TEST_F(FaultyDevice, WhatWasCompiledAheadIsNotCompiledAgain) {
  Runner runner = runner_with(nullptr);
  const std::vector cases{parse_case("gemm m=9 n=9 k=9 variant=no-such-variant"),
                          parse_case("gemm m=9 n=9 k=9 verify=off"),
                          parse_case("filter width=9 height=9 radius=1 verify=off")};
  compile_ahead(runner.device(), cases);
  const Variable fault("ONEGPU_FAULT", "crash:1");
  EXPECT_TRUE(runner.run(cases[1]).timing.has_value());
  EXPECT_TRUE(runner.run(cases[2]).timing.has_value());
}

/// Every 4 KiB here stand for 2 GiB.
constexpr std::uint64_t span = 4096;

TEST(AMatrixBeyondOneDispatch, IsTakenInPieces) {
  Runner runner = runner_with([](Capabilities& device) { device.max_matrix_bytes = span; });
  for (const std::string words :
       {"m=3 n=700 k=4 dtype=f16 trans_b bias", "m=3 n=300 k=20 dtype=f16 offset_b=1 ldb=301 bias",
        "m=70 n=64 k=32 trans_a beta=0.5 batch=2 stride_a=0", "m=2 n=1100 k=1 alpha=0 beta=2",
        "m=130 n=140 k=48 dtype=s8 scales", "m=40 n=130 k=64 dtype=f16 dtype_b=q4_0 prepared",
        "m=40 n=40 k=33 mode=deterministic"}) {
    const Case the_case = parse_case("gemm " + words);
    expect_pass(runner, the_case);
    const Plan plan = operation_of(the_case.problem)->plan(runner.device().capabilities(), {});
    EXPECT_GT(plan.dispatches.size(), 1) << words;
  }
}

TEST(AMatrixBeyondOneDispatch, IsPlannedUpToTheSizeOfABuffer) {
  Capabilities device = Device().capabilities();
  device.max_buffer_bytes = std::uint64_t{1} << 32;
  constexpr std::uint64_t words = 152064, width = 8192;
  GemmProblem vocabulary{.m = 1, .n = words, .k = width, .dtype = DType::f16, .trans_b = true};
  std::vector<std::uint64_t> starts;
  for (const Dispatch& dispatch : plan(vocabulary, device, {.slices = 1}).dispatches) {
    for (const Address& address : dispatch.addresses) {
      if (address.operand == 1) starts.push_back(address.offset);
    }
  }
  EXPECT_THAT(starts, testing::ElementsAre(0, words / 2 * width * 2));
  vocabulary.n *= 2;
  EXPECT_THAT([&] { plan(vocabulary, device); },
              testing::ThrowsMessage<Unsupported>(testing::HasSubstr("the limit is 4294967296")));
}

}  // namespace
}  // namespace onegpu::app::test
