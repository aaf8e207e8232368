// The library on a driver whose matrix units are wrong.
#include "onegpu/trust.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace onegpu {
namespace {

using testing::Each;

constexpr std::uint64_t side = 256;
constexpr GemmProblem product{.m = side, .n = side, .k = side, .dtype = DType::f16};

/// Whatever their speed here, only the matrix families and the last resort are left to choose from.
KernelOptions preferring_matrix_units(const Device& device) {
  KernelOptions options;
  for (const VariantInfo& variant : gemm_variants(device.capabilities())) {
    if (!variant.matrix_units && variant.name != "fallback")
      options.avoided.push_back(variant.name);
  }
  return options;
}

bool uses_matrix_units(const Plan& plan) {
  const std::vector<VariantInfo> variants = gemm_variants({});
  return std::ranges::find(variants, plan.variant, &VariantInfo::name)->matrix_units;
}

/// With the figures of a GPU, since the planners know that a CPU only emulates matrix units.
Device open_device(const char* fault) {
  setenv("VK_LAYER_PATH", ONEGPU_FAULT_LAYER_DIR, 1);
  setenv("VK_INSTANCE_LAYERS", "VK_LAYER_ONEGPU_faults", 1);
  setenv("ONEGPU_FAULT", fault, 1);
  return Device({.restrict_capabilities = [](Capabilities& device) {
    device.is_cpu = false;
    device.profile = nullptr;
  }});
}

std::vector<float> product_of_ones(const Device& device, const KernelOptions& options) {
  const Buffer ones = device.upload(std::vector(side * side, narrow(DType::f16, 1)));
  const Buffer c = device.allocate(side * side * sizeof(float));
  CommandList commands = device.commands();
  commands.gemm(product, {ones, ones, c}, options);
  commands.submit();
  commands.wait();
  return c.read<float>();
}

TEST(Trust, AMatrixFamilyThatGivesItsKnownAnswerIsUsed) {
  const Device device = open_device("");
  if (device.capabilities().matrix_shapes.empty()) GTEST_SKIP() << "no matrix units";
  EXPECT_TRUE(uses_matrix_units(trusted_plan(device, product, preferring_matrix_units(device))));
}

TEST(Trust, AWrongMatrixFamilyIsPassedOverUnlessItIsForced) {
  const Device device = open_device("matrix");
  if (device.capabilities().matrix_shapes.empty()) GTEST_SKIP() << "no matrix units";
  const KernelOptions options = preferring_matrix_units(device);
  const Plan unchecked = plan(product, device.capabilities(), options);
  ASSERT_TRUE(uses_matrix_units(unchecked));
  EXPECT_THAT(product_of_ones(device, {.variant = unchecked.variant}), Each(0));
  EXPECT_THAT(product_of_ones(device, options), Each(side));
}

}  // namespace
}  // namespace onegpu
