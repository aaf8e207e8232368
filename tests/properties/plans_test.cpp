// On any device, a plan stays within its buffers and within the device's limits.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "kernels/shared_bytes.hpp"
#include "model/describe.hpp"
#include "model/operation.hpp"
#include "onegpu/error.hpp"
#include "ops/operation.hpp"
#include "properties/generators.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"
#include "vulkan/modules.hpp"

namespace onegpu::app::test {
namespace {

using rc::gen::element;

/// It shrinks towards the smallest that Vulkan 1.3 allows.
Capabilities any_device() {
  using enum DType;
  using Shapes = std::vector<MatrixShape>;
  const std::vector<Shapes> matrix_units{
      {},
      {{f16, 16, 16, 16}},
      {{f16, 16, 16, 16}, {f16, 16, 8, 16}, {bf16, 16, 16, 16}, {s8, 16, 16, 32}, {u8, 16, 16, 32}},
      {{f16, 8, 16, 16}, {bf16, 8, 16, 16}, {s8, 8, 16, 32}},
      {{f16, 8, 8, 8}, {s8, 8, 8, 8}}};
  Capabilities device{.max_workgroup_invocations = *element(128U, 256U, 1024U, 1024U),
                      .max_shared_bytes = 1024 * *element(16U, 32U, 48U, 64U),
                      .max_buffer_bytes = std::uint64_t{1} << *element(30, 32, 36),
                      .subgroup_size = *element(0U, 8U, 16U, 32U, 32U, 64U, 128U),
                      .compute_units = *element(0U, 8U, 60U, 132U),
                      .max_loop_steps = *element(8192U, 1U << 19),
                      .subgroup_arithmetic = *below(8) != 0,
                      .storage_16bit = *below(8) != 0,
                      .matrix_shapes = matrix_units[*below(matrix_units.size())],
                      .storage_8bit = *either(),
                      .integer_dot = *either(),
                      .max_workgroup_subgroups = *element(1024U, 32U, 4U)};
  if (!build_limitation().empty()) device.matrix_shapes.clear();
  return device;
}

/// Those of real models, and extremes, all of which fit in the smallest device's buffers.
rc::Gen<Problem> large_problem() {
  const auto lines = element<std::string>(
      "gemm m=4096 n=4096 k=4096 trans_b", "gemm m=4095 n=4095 k=4095 dtype=f16",
      "gemm m=1 n=14336 k=4096 dtype=bf16 trans_b", "gemm m=64 n=64 k=1000000 dtype=f16",
      "gemm m=3 n=50257 k=4096", "gemm m=14336 n=24 k=4096 dtype=f16 trans_a",
      "gemm m=8 n=8 k=8 batch=1000000", "gemm m=20000000 n=1 k=1",
      "gemm m=4 n=14336 k=4096 dtype=f16 dtype_b=q6_k", "gemm m=512 n=14336 k=4096 dtype_b=q8_0",
      "gemm m=512 n=14336 k=4096 dtype=s8 dtype_c=s32",
      "gemm m=1 n=768 k=2048 dtype_b=q4_k experts=128 experts_used=8",
      "gemm m=300 n=768 k=2048 dtype=f16 dtype_b=mxfp4 experts=32 experts_used=4",
      "gemm m=2048 n=1024 k=4096 dtype=bf16 trans_b experts=8 experts_used=2 a_per_expert",
      "conv batch=32 in_channels=64 height=56 width=56 out_channels=64 kernel=3 pad=1",
      "conv batch=9 in_channels=3 height=224 width=224 out_channels=64 kernel=7 dtype=f16",
      "conv batch=64 in_channels=144 groups=144 height=56 width=56 out_channels=144 kernel=3",
      "attention heads=32 kv_heads=8 queries=512 keys=16384 head_dim=128 dtype=f16 causal");
  return rc::gen::map(lines, [](const std::string& line) { return parse_case(line).problem; });
}

rc::Gen<Problem> ordinary_problem() { return rc::gen::oneOf(modest_problem(), large_problem()); }

KernelOptions any_options(const Problem& problem) {
  KernelOptions options = random_case_in_any_mode(problem, *below(3) + 1).kernel_options();
  options.matrix_units = *below(4) != 1;
  options.prepared = *either() && (std::holds_alternative<GemmProblem>(problem) ||
                                   std::holds_alternative<ConvProblem>(problem));
  return options;
}

bool declares(const Kernel& kernel, std::uint32_t capability) {
  constexpr std::uint32_t op_capability = 17;
  const std::span<const std::uint32_t> code = vk::module_words(kernel.shader);
  for (std::size_t at = 5; (code[at] & 0xffff) == op_capability; at += 2) {
    if (code[at + 1] == capability) return true;
  }
  return false;
}

void assert_runnable(const Kernel& kernel, const Capabilities& device,
                     const KernelOptions& options) {
  constexpr std::uint32_t storage_16bit = 4433, cooperative_matrix = 6022;
  // Every shader takes its workgroup's size from constant 0.
  const std::uint32_t threads = kernel.constants.at(0);
  RC_ASSERT(threads <= device.max_workgroup_invocations);
  RC_ASSERT(vk::test::shared_bytes(kernel) <= device.max_shared_bytes);
  RC_ASSERT(device.storage_16bit || !declares(kernel, storage_16bit));
  if (kernel.subgroup_size != 0) {
    RC_ASSERT(kernel.subgroup_size == device.subgroup_size);
    RC_ASSERT(threads % kernel.subgroup_size == 0U);
    RC_ASSERT(threads / kernel.subgroup_size <= device.max_workgroup_subgroups);
  }
  if (declares(kernel, cooperative_matrix)) {
    RC_ASSERT(kernel.subgroup_size != 0U && !device.matrix_shapes.empty());
    RC_ASSERT(options.matrix_units && options.mode == Mode::fast);
  }
}

/// The tool's tensors are laid out by arithmetic that the planners do not share.
void assert_within_tensors(const Plan& plan, const Operation& operation) {
  const std::vector<Tensor> tensors = tensors_of(operation);
  for (const Operand& operand : plan.operands) {
    if (operand.begin == operand.end || operand.name == "prepared") continue;
    const auto tensor = std::ranges::find(tensors, operand.name, &Tensor::name);
    RC_ASSERT(tensor != tensors.end());
    RC_ASSERT(operand.begin >= tensor->layout.offset * size_of(tensor->element));
    RC_ASSERT(operand.end <= tensor->layout.end() * size_of(tensor->element));
    RC_ASSERT(operand.written == (operand.name == operation.output().name));
  }
}

void assert_within_buffers(const Dispatch& dispatch, const Plan& plan) {
  for (const Address& address : dispatch.addresses) {
    const bool in_scratch = address.operand == Address::scratch;
    const std::uint64_t end =
        in_scratch ? plan.scratch * sizeof(float) : plan.operands.at(address.operand).end;
    // The address of an operand that is not used is never read.
    RC_ASSERT(end == 0U || address.offset < end);
  }
}

/// Throws Unsupported.
Plan checked_plan(const Problem& problem, const Capabilities& device,
                  const KernelOptions& options) {
  constexpr std::size_t push_words = 32;
  const auto operation = operation_of(problem);
  Plan plan = operation->plan(device, options);
  RC_LOG(plan.variant);
  RC_ASSERT(plan.scratch <= std::min(options.max_scratch, device.max_buffer_bytes / sizeof(float)));
  RC_ASSERT(!plan.dispatches.empty());
  assert_within_tensors(plan, *operation);
  const Kernel* last = nullptr;
  for (const auto* dispatches : {&plan.preparation, &plan.dispatches}) {
    for (const Dispatch& dispatch : *dispatches) {
      if (last == nullptr || *last != dispatch.kernel) {
        assert_runnable(dispatch.kernel, device, options);
      }
      last = &dispatch.kernel;
      RC_ASSERT(dispatch.workgroups > 0U);
      RC_ASSERT(2 + 2 * dispatch.addresses.size() + dispatch.words.size() <= push_words);
      assert_within_buffers(dispatch, plan);
    }
  }
  return plan;
}

TEST(Plans, AnOrdinaryProblemGetsOneOnAnyDevice) {
  for_all(1000, [] {
    const Problem problem = *ordinary_problem();
    checked_plan(problem, any_device(), any_options(problem));
  });
}

TEST(Plans, OfAnySizeFitOrAreUnsupported) {
  for_all(500, [] {
    const Problem problem = *any_problem();
    try {
      checked_plan(problem, any_device(), any_options(problem));
    } catch (const Unsupported& refusal) {
      RC_DISCARD(refusal.what());
    }
  });
}

TEST(Plans, OfAForcedVariantFitOrAreUnsupported) {
  for_all(2000, [] {
    const Problem problem = *rc::gen::oneOf(ordinary_problem(), any_problem());
    const Capabilities device = any_device();
    KernelOptions options = any_options(problem);
    const std::vector<std::string> takers =
        std::visit([&](const auto& its) { return variants_taking(its, options); },
                   operation_of(problem)->library_problem());
    options.variant = *rc::gen::elementOf(takers);
    try {
      RC_ASSERT(checked_plan(problem, device, options).variant == options.variant);
    } catch (const Unsupported& refusal) {
      RC_DISCARD(refusal.what());
    }
    const std::vector<VariantInfo> variants = model_of(problem).variants(device);
    RC_ASSERT(std::ranges::find(variants, options.variant, &VariantInfo::name)
                  ->unavailable_reason.empty());
  });
}

/// Without 16-bit storage, only `fallback` runs, and it decodes block weights into the scratch.
bool decodes_into_scratch(const Problem& problem, const Capabilities& device) {
  const auto* gemm = std::get_if<GemmProblem>(&problem);
  return gemm != nullptr && is_block(gemm->type_b()) && !device.storage_16bit;
}

TEST(Plans, MakeDoWithLittleScratchOrNameIt) {
  for_all(500, [] {
    const Problem problem = *ordinary_problem();
    const Capabilities device = any_device();
    const auto operation = operation_of(problem);
    const Plan unlimited = operation->plan(device, {});
    const std::uint64_t limit = unlimited.scratch * *below(4) / 3;
    try {
      checked_plan(problem, device, {.max_scratch = limit});
    } catch (const Unsupported& refusal) {
      RC_ASSERT(limit < unlimited.scratch);
      // A table of weights, or a sum that is too long for one loop, cannot do without.
      RC_ASSERT(!unlimited.table.empty() || decodes_into_scratch(problem, device) ||
                operation->reference_cost() > device.max_loop_steps);
      RC_ASSERT(std::string(refusal.what()).find("scratch") != std::string::npos);
    }
  });
}

}  // namespace
}  // namespace onegpu::app::test
