// The families for Hopper, as far as that can be done without one: when they are chosen, what the
// library asks of the driver, and whether their PTX assembles.
#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "calibrate/capabilities_json.hpp"
#include "onegpu/detail/parallel.hpp"
#include "onegpu/operations.hpp"
#include "onegpu/profile.hpp"
#include "platform/subprocess.hpp"
#include "support/cases.hpp"
#include "vulkan/modules.hpp"
#include "vulkan/ptx.hpp"

namespace onegpu::app::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Capabilities h100() {
  std::ifstream timings(ONEGPU_H100_TIMINGS);
  auto device = nlohmann::json::parse(timings).at("capabilities").get<Capabilities>();
  device.profile = builtin_profile("NVIDIA H100");
  return device;
}

Plan plan_of(const std::string& fields, const Capabilities& device) {
  const Case the_case = parse_case("gemm " + fields);
  return plan(the_case.problem, device, the_case.kernel_options());
}

const std::string square = "m=4096 n=4096 k=4096 ";
const std::vector<std::string> large{square + "dtype=f16", square + "dtype=s8 dtype_c=s32 trans_b",
                                     square + "narrow_to=tf32", square + "dtype=f32",
                                     "m=512 n=14336 k=4096 dtype_b=q4_k narrow_to=q8"};

TEST(Hopper, TakesLargeProductsAndLeavesSmallOnes) {
  const Capabilities device = h100();
  for (const std::string& fields : large) {
    EXPECT_THAT(plan_of(fields, device).variant, StartsWith("hopper-")) << fields;
  }
  for (const char* size : {"m=1 n=14336 k=4096", "m=16 n=14336 k=4096", "m=32 n=32000 k=1024",
                           "m=256 n=256 k=256", "m=4096 n=32 k=4096"}) {
    const std::string fields = size + std::string(" dtype=f16 trans_b");
    EXPECT_THAT(plan_of(fields, device).variant, Not(StartsWith("hopper-"))) << fields;
  }
}

TEST(H100Profile, ChoosesTheTilesThatWereFastestForBlockWeights) {
  const std::string layer = " n=14336 k=4096", rounded = " narrow_to=q8";
  const std::string small = " trans_b experts=128 experts_used=8 dtype_b=q4_k" + rounded;
  const std::string large =
      " trans_b experts=32 experts_used=4 n=2880 k=2880 dtype_b=mxfp4" + rounded;
  const std::map<std::string, std::string> fastest{
      {"m=1 dtype_b=q8_0" + layer + rounded, "block-dots-1x16x4096"},
      {"m=4 dtype_b=q8_0" + layer + rounded, "block-dots-4x112x4096"},
      {"m=4 dtype_b=q4_k" + layer + rounded, "block-dots-4x112x4096"},
      {"m=1 n=512 k=2048 dtype_b=q4_k" + rounded, "block-dots-1x4x2048"},
      {"m=1 n=151936 k=2048 dtype_b=q6_k" + rounded, "block-dots-1x16x4096"},
      {"m=16 dtype_b=q4_k" + layer, "block-split-16x32x128"},
      {"m=64 dtype_b=q4_k" + layer, "block-split-64x64x128"},
      {"m=1 n=2048 k=768 a_per_expert" + small, "routed-block-dots-1x32x1024"},
      {"m=8 n=768 k=2048" + small, "routed-block-dots-2x32x2048"},
      {"m=2048 n=768 k=2048" + small, "routed-block-direct-64x128x128"},
      {"m=1" + large, "routed-block-direct-1x16x512"},
      {"m=8" + large, "routed-block-direct-4x64x256"},
      {"m=2048" + large, "routed-block-direct-64x128x128"}};
  const Capabilities device = h100();
  for (const auto& [fields, variant] : fastest) {
    EXPECT_EQ(plan_of(fields, device).variant, variant) << fields;
  }
}

TEST(Hopper, PortablePlansAreThoseOfADeviceWithoutPtx) {
  const Capabilities device = h100();
  Capabilities without = device;
  without.hopper_ptx = false;
  for (const std::string& fields : large) {
    const Plan portable = plan_of(fields + " portable", device);
    EXPECT_EQ(portable.dispatches, plan_of(fields, without).dispatches) << fields;
    for (const Dispatch& dispatch : portable.dispatches) EXPECT_FALSE(dispatch.kernel.ptx);
  }
  const std::string forced = square + "dtype=f16 variant=hopper-matrix-128x256x64";
  EXPECT_THROW(plan_of(forced + " portable", device), Unsupported);
  EXPECT_THROW(plan_of(forced + " no_matrix_units", device), Unsupported);
  EXPECT_THROW(plan_of(forced, without), Unsupported);
}

bool is_ptx(const vk::PackedModule& module) { return module.name.starts_with("hopper/"); }

bool has_ptx() { return std::ranges::any_of(vk::packed_modules(), is_ptx); }

bool is_taken_for_hopper(std::uint32_t device_id, const std::string& extension) {
  vk::Adapter adapter{.info = {.vendor_id = 0x10de, .device_id = device_id}};
  adapter.info.capabilities.compute_units = 132;
  std::vector<VkExtensionProperties> offered(1);
  extension.copy(offered[0].extensionName, extension.size());
  vk::look_for_hopper(offered, adapter);
  const VkDeviceCreateInfo created{
      .enabledExtensionCount = static_cast<std::uint32_t>(adapter.extensions.size()),
      .ppEnabledExtensionNames = adapter.extensions.data()};
  EXPECT_EQ(vk::enables_ptx(created), adapter.info.capabilities.hopper_ptx);
  return adapter.info.capabilities.hopper_ptx;
}

TEST(Hopper, NeedsTheChipTheExtensionAndTheKernels) {
  constexpr std::uint32_t h100_sxm = 0x2330, a100 = 0x20b0, rtx_4090 = 0x2684;
  EXPECT_EQ(is_taken_for_hopper(h100_sxm, "VK_NVX_binary_import"), has_ptx());
  EXPECT_FALSE(is_taken_for_hopper(h100_sxm, "VK_KHR_swapchain"));
  EXPECT_FALSE(is_taken_for_hopper(a100, "VK_NVX_binary_import"));
  EXPECT_FALSE(is_taken_for_hopper(rtx_4090, "VK_NVX_binary_import"));
}

/// A driver whose every function gives that result.
template <VkResult Result>
PFN_vkVoidFunction VKAPI_CALL find_stand_in(VkDevice /*device*/, const char* /*name*/) {
  const PFN_vkCreateCuModuleNVX stand_in = [](VkDevice, const VkCuModuleCreateInfoNVX*,
                                              const VkAllocationCallbacks*,
                                              VkCuModuleNVX*) { return Result; };
  return reinterpret_cast<PFN_vkVoidFunction>(stand_in);
}

TEST(Hopper, ADriverThatRefusesThePtxOnlyLosesTheFamilies) {
  EXPECT_TRUE(vk::compiles_hopper_ptx({find_stand_in<VK_SUCCESS>, nullptr}));
  EXPECT_FALSE(vk::compiles_hopper_ptx({find_stand_in<VK_ERROR_INITIALIZATION_FAILED>, nullptr}));
  const auto find_nothing = [](VkDevice, const char*) { return PFN_vkVoidFunction{}; };
  EXPECT_FALSE(vk::compiles_hopper_ptx({find_nothing, nullptr}));
}

/// Of every variant, with each branch that a constant picks.
std::map<Kernel, std::string> ptx_kernels() {
  std::vector<std::string> problems{
      "dtype=f16 trans_b", "dtype=bf16 trans_a dtype_c=bf16 bias beta=1 activation=gelu-erf",
      "dtype=s8 scales batch=2", "dtype=u8 dtype_c=s32", "narrow_to=tf32 ldc=1025"};
  const std::string ragged = "m=1000 n=1000 k=1000 ";
  for (std::string& fields : problems) fields.insert(0, ragged);
  for (const char* type : {"q4_0", "q8_0", "q4_k", "q5_k", "mxfp4"}) {
    problems.push_back("m=512 n=14336 k=512 narrow_to=q8 dtype_b=" + std::string(type));
  }
  problems.emplace_back("m=512 n=14336 k=544 narrow_to=q8 dtype_b=q4_0");
  const Capabilities device = h100();
  std::map<Kernel, std::string> kernels;
  for (const VariantInfo& variant : gemm_variants(device)) {
    if (variant.portable) continue;
    const std::size_t before = kernels.size();
    for (const std::string& fields : problems) {
      if (fields.starts_with(ragged) == variant.needs_block_weights) continue;
      const std::string forced = fields + " variant=" + variant.name;
      try {
        for (const Dispatch& dispatch : plan_of(forced, device).dispatches) {
          if (dispatch.kernel.ptx) kernels.emplace(dispatch.kernel, forced);
        }
      } catch (const Unsupported&) {
        continue;
      }
    }
    EXPECT_GT(kernels.size(), before) << variant.name;
  }
  return kernels;
}

TEST(Hopper, NoKernelHasMoreSharedMemoryThanVulkanSurvives) {
  if (!has_ptx()) GTEST_SKIP() << "this build found no nvcc";
  const std::regex array(R"(\.shared \.align \d+ \.b8 \w+\[(\d+)\];)");
  for (const vk::PackedModule& module : vk::packed_modules()) {
    if (!is_ptx(module)) continue;
    std::istringstream ptx{std::string(vk::module_bytes(module.name))};
    std::uint64_t bytes = 0;
    for (std::string line; std::getline(ptx, line);) {
      if (line.find(".shared .") == std::string::npos) continue;
      std::smatch found;
      ASSERT_TRUE(std::regex_search(line, found, array)) << "its size is not fixed: " << line;
      bytes += std::stoull(found[1]);
    }
    EXPECT_THAT(bytes, testing::AllOf(testing::Gt(0), testing::Le(48 << 10))) << module.name;
  }
}

TEST(Hopper, EachKernelAssemblesWithItsProductsAsynchronous) {
  if (!has_ptx()) GTEST_SKIP() << "this build found no nvcc";
  const auto by_kernel = ptx_kernels();
  const std::vector<std::pair<Kernel, std::string>> kernels(by_kernel.begin(), by_kernel.end());
  parallel_for(kernels.size(), [&](std::uint64_t i, unsigned /*worker*/) {
    const auto& [kernel, fields] = kernels[i];
    const std::string ptx = vk::specialised_ptx(kernel);
    EXPECT_THAT(ptx, Not(HasSubstr("/* constant */"))) << fields;
    const ProgramOutcome ptxas =
        run_to_end({ONEGPU_PTXAS, "-arch=sm_90a", "--verbose", "-o", "/dev/null", "-"}, ptx);
    EXPECT_TRUE(ptxas.succeeded) << fields << ptxas.output;
    // Moving registers between warpgroups counts on what each starts with.
    if (ptx.find("setmaxnreg") != std::string::npos) {
      EXPECT_THAT(ptxas.output, HasSubstr("Used 168 registers")) << fields;
    }
    EXPECT_THAT(ptxas.output, Not(HasSubstr("Performance Loss"))) << fields;
  });
}

}  // namespace
}  // namespace onegpu::app::test
