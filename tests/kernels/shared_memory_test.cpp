// A family works out its shared memory in C++, and its shader declares it in GLSL. They must agree.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "kernels/shared_bytes.hpp"
#include "model/describe.hpp"
#include "model/operation.hpp"
#include "onegpu/error.hpp"
#include "ops/operation.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"

namespace onegpu::app::test {
namespace {

/// Every device has so much, so a pass that only copies or adds up need not ask.
const std::uint64_t guaranteed = Capabilities().max_shared_bytes;
/// What a family may ask for beyond its shader's variables, since drivers align each.
constexpr std::uint64_t padding = 64;

std::vector<Capabilities> roomy_devices() {
  const auto gpu = [](std::uint32_t subgroup, std::vector<MatrixShape> shapes) {
    if (!build_limitation().empty()) shapes.clear();
    return Capabilities{.max_workgroup_invocations = 1024,
                        .max_shared_bytes = 1 << 20,
                        .subgroup_size = subgroup,
                        .max_loop_steps = 1 << 19,
                        .subgroup_arithmetic = true,
                        .storage_16bit = true,
                        .matrix_shapes = std::move(shapes),
                        .integer_dot = true};
  };
  return {gpu(32, {{DType::f16, 16, 16, 16}, {DType::f16, 16, 8, 16}, {DType::s8, 16, 16, 32}}),
          gpu(64, {{DType::f16, 16, 16, 16}, {DType::bf16, 16, 16, 16}}),
          gpu(16, {{DType::f16, 8, 16, 16}})};
}

std::vector<Problem> problems() {
  std::vector<std::string> lines{"filter width=64 height=64 radius=30"};
  for (const std::string type : {" dtype=f32", " dtype=f16"}) {
    for (const char* layout : {"", " trans_a", " trans_b", " trans_a trans_b"}) {
      lines.push_back("gemm m=256 n=256 k=512" + type + layout);
      lines.push_back("gemm m=256 n=16 k=512" + type + layout);
    }
    for (const char* layout : {"", " trans_b"}) {
      lines.push_back("gemm m=256 n=256 k=512 experts=4" + type + layout);
    }
    lines.push_back("attention heads=4 queries=64 keys=512 head_dim=80" + type);
    lines.push_back("attention heads=4 queries=64 keys=512 head_dim=576 value_dim=512" + type);
    const std::string images = "conv height=16 width=16 out_channels=32" + type;
    for (const char* rest :
         {" in_channels=32 kernel=1", " in_channels=3 kernel=7 stride=2",
          " in_channels=32 groups=32 kernel=3 pad=1",
          " in_channels=32 kernel=3 stride=2 layout=nhwc", " in_channels=32 kernel=1 layout=nhwc",
          " in_channels=32 kernel=7 layout=nhwc direction=backward-weights"}) {
      lines.push_back(images + rest);
    }
  }
  lines.emplace_back("gemm m=256 n=256 k=512 dtype=s8 dtype_c=s32");
  for (const TypeTraits& type : type_table) {
    if (type.kind != TypeKind::block) continue;
    lines.push_back("gemm m=8 n=64 k=512 narrow_to=q8 dtype_b=" + std::string(type.name));
    lines.push_back(lines.back() + " experts=4");
  }
  std::vector<Problem> all;
  for (const std::string& line : lines) all.push_back(parse_case(line).problem);
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    all.insert(all.end(),
               {random_typed_gemm(seed), random_general_conv(seed), random_filter(seed)});
  }
  return all;
}

std::optional<Plan> plan_within(std::uint64_t shared_bytes, const Operation& operation,
                                const VariantInfo& variant, Capabilities device) {
  device.max_shared_bytes = shared_bytes;
  try {
    return operation.plan(device, {.variant = variant.name});
  } catch (const Unsupported&) {
    return {};
  }
}

/// Of the variant's own loop. It checks the passes around that.
std::uint64_t declared_bytes(const Plan& plan, const VariantInfo& variant) {
  std::uint64_t most = 0;
  for (const Dispatch& dispatch : plan.dispatches) {
    const Kernel& kernel = dispatch.kernel;
    const std::uint64_t bytes = vk::test::shared_bytes(kernel);
    const bool repairs = variant.matrix_units && kernel.subgroup_size == 0;
    if (repairs || kernel.shader.starts_with("packing/") || kernel.shader.starts_with("output/")) {
      EXPECT_LE(bytes, guaranteed) << kernel.shader;
    } else {
      most = std::max(most, bytes);
    }
  }
  return most;
}

TEST(SharedMemory, EachVariantAsksForWhatItsShaderDeclares) {
  // A family asks for enough for any layout, so only its hungriest problem shows that it is modest.
  std::set<std::string> available, modest;
  for (const Capabilities& device : roomy_devices()) {
    for (const Problem& problem : problems()) {
      const auto operation = operation_of(problem);
      for (const VariantInfo& variant : model_of(problem).variants(device)) {
        const std::string key = std::string(model_of(problem).name) + "/" + variant.name;
        if (variant.unavailable_reason.empty()) available.insert(key);
        const auto plan = plan_within(device.max_shared_bytes, *operation, variant, device);
        if (!plan) continue;
        const std::uint64_t declared = declared_bytes(*plan, variant);
        // Given less, a variant refuses, or makes do with less.
        const auto thrifty = plan_within(declared - 1, *operation, variant, device);
        EXPECT_FALSE(declared != 0 && thrifty && declared_bytes(*thrifty, variant) >= declared)
            << variant.name << " asks for less than " << declared << " for " << case_id({problem});
        if (plan_within(std::max(declared + padding, guaranteed), *operation, variant, device)) {
          modest.insert(key);
        }
      }
    }
  }
  EXPECT_THAT(modest, testing::ContainerEq(available));
}

}  // namespace
}  // namespace onegpu::app::test
