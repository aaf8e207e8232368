// The library's own modules run in the sanitizer. It finds nothing, follows all, and changes no
// result.
#include <map>
#include <set>

#include "accelerator/vulkan.hpp"
#include "run/device_tensor.hpp"
#include "sanitizer/sanitizer.hpp"
#include "support/device_test.hpp"
#include "verify/check.hpp"
#include "verify/inputs.hpp"
#include "vulkan/dead_calls.hpp"
#include "vulkan/modules.hpp"

namespace onegpu::app::test {
namespace {

void execute(CommandList commands) {
  commands.submit();
  commands.wait();
}

/// A plan's dispatches, each started as a user's shader is.
class SanitizedPlan {
 public:
  SanitizedPlan(const Device& device, const Plan& plan, const Operation& operation,
                const Arrays& inputs)
      : device_(device),
        scratch_(device.allocate(4 * plan.scratch + 16)),
        unwatched_(device.allocate(1024)) {
    const VulkanAccelerator accelerator(device);
    for (const Tensor& tensor : tensors_of(operation)) {
      const DeviceTensor& held =
          tensors_.try_emplace(tensor.name, accelerator, tensor).first->second;
      const auto commands = accelerator.commands();
      held.poison_all(*commands);
      execute(std::move(vulkan(*commands)));
      if (inputs.contains(tensor.name)) held.write(inputs.at(tensor.name));
    }
    for (const Operand& operand : plan.operands) {
      const bool is_used = operand.begin != operand.end;
      operands_.push_back(is_used ? vulkan(tensors_.at(operand.name).slice())
                                  : BufferSlice(unwatched_));
      if (is_used)
        watched_.push_back({operand.name, operands_.back(), operand.end, 1, operand.written});
    }
    watched_.push_back({"scratch", scratch_, 4 * plan.scratch, 4, true});
    if (!plan.table.empty()) scratch_.write(std::as_bytes(std::span(plan.table)));
  }

  sanitizer::Report run(const Plan& plan) {
    sanitizer::Sanitizer sanitizer(device_, watched_, execute);
    for (const Dispatch& dispatch : plan.dispatches) sanitizer.run(launch_of(dispatch));
    return sanitizer.report();
  }

  Array read(const std::string& tensor) { return tensors_.at(tensor).read(); }

 private:
  [[nodiscard]] std::vector<std::uint32_t> push_constants(const Dispatch& dispatch) const {
    std::vector<std::uint32_t> words{0, 0};
    for (const auto& [operand, offset] : dispatch.addresses) {
      const BufferSlice slice = operand == Address::scratch ? scratch_ : operands_.at(operand);
      const std::uint64_t address = Shader::address_of(slice) + offset;
      words.push_back(static_cast<std::uint32_t>(address));
      words.push_back(static_cast<std::uint32_t>(address >> 32));
    }
    words.insert(words.end(), dispatch.words.begin(), dispatch.words.end());
    return words;
  }

  [[nodiscard]] sanitizer::Launch launch_of(const Dispatch& dispatch) const {
    const Kernel& kernel = dispatch.kernel;
    sanitizer::Launch launch{
        .source = kernel.shader,
        .code = vk::without_dead_calls(vk::module_words(kernel.shader), kernel.constants),
        .options = {.subgroup_size = kernel.subgroup_size, .full_subgroups = true},
        .push = push_constants(dispatch),
        .groups = {dispatch.workgroups, 1, 1}};
    for (std::uint32_t id = 0; id < kernel.constants.size(); ++id) {
      launch.options.constants[id] = kernel.constants[id];
    }
    return launch;
  }

  const Device& device_;
  Buffer scratch_;
  Buffer unwatched_;  ///< For the operands that the plan does not use.
  std::map<std::string, DeviceTensor> tensors_;
  std::vector<BufferSlice> operands_;
  std::vector<sanitizer::WatchedBuffer> watched_;
};

class SanitizedLibrary : public DeviceTest, public testing::WithParamInterface<std::string> {};

/// The last tile of each family that takes the problem, and that no earlier problem has had.
TEST_P(SanitizedLibrary, HasNoFault) {
  static std::set<std::pair<std::size_t, std::string>> done;
  const Case the_case = parse_case(GetParam() + " portable");  // The sanitizer reads SPIR-V.
  const auto operation = operation_of(the_case.problem);
  const Arrays inputs = make_inputs(*operation, the_case, Pass::values);
  int families = 0;
  for (const Case& forced : with_each_family(the_case)) {
    if (!done.emplace(the_case.problem.index(), forced.variant).second) continue;
    ++families;
    const Plan plan = operation->plan(capabilities(), forced.kernel_options());
    SCOPED_TRACE(plan.variant);
    SanitizedPlan sanitized(runner().device(), plan, *operation, inputs);
    const sanitizer::Report report = sanitized.run(plan);
    for (const Pattern& fault : report.faults) ADD_FAILURE() << fault.line();
    EXPECT_THAT(report.not_followed, testing::IsEmpty());
    EXPECT_EQ(report.traced, report.workgroups);
    const Array output = sanitized.read(operation->output().name);
    EXPECT_TRUE(check({*operation, inputs, output}, {Tolerance::worst_case, true}, {}).passed());
  }
  if (families == 0) GTEST_SKIP() << "the device has no further family that takes it";
}

INSTANTIATE_TEST_SUITE_P(
    EachFamily, SanitizedLibrary,
    testing::Values("filter width=70 height=37 radius=2", "gemm m=37 n=45 k=70 bias",
                    "gemm m=37 n=45 k=70 dtype=f16", "gemm m=3 n=20 k=256 dtype=f16 dtype_b=q4_k",
                    "conv in_channels=5 out_channels=9 height=9 width=11 kernel=3 pad=1",
                    "conv in_channels=5 out_channels=9 height=9 width=11 kernel=3 pad=1 dtype=f16",
                    "conv in_channels=6 out_channels=6 groups=6 height=9 width=11 kernel=3 pad=1",
                    "gemm m=3 n=20 k=256 dtype_b=q4_k narrow_to=q8",
                    "gemm m=9 n=20 k=64 experts=4 experts_used=2",
                    "attention heads=2 queries=5 keys=37 head_dim=32 causal dtype=f16"));

}  // namespace
}  // namespace onegpu::app::test
