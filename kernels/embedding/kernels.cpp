#include <algorithm>
#include <string>
#include <utility>

#include "compile/chooser.hpp"
#include "embedding/enabled_features.hpp"
#include "embedding/instance_version.hpp"
#include "onegpu/detail/parallel.hpp"
#include "vulkan/plan_recording.hpp"

namespace onegpu::vulkan {
namespace {

vk::Gpu adopt(const vk::InstanceFunctions& api, VkPhysicalDevice physical, VkDevice device,
              const VkDeviceCreateInfo& info) {
  if (device == VK_NULL_HANDLE) throw InvalidArgument("device", "the VkDevice is needed");
  require_recent_instance(api, physical, device);
  vk::FeatureChain enabled({});
  read_enabled(info, enabled);
  vk::Adapter adapter = vk::describe_adapter(api, physical, &enabled);
  require_usable(adapter, enabled);
  if (!vk::enables_ptx(info)) adapter.info.capabilities.hopper_ptx = false;
  return {api, std::move(adapter), device};
}

vk::Place place_of(const BufferView& view) {
  return {view.address, view.size, view.offset, view.buffer};
}

std::vector<vk::Place> places_of(std::span<const BufferView> views) {
  std::vector<vk::Place> places(views.size());
  std::ranges::transform(views, places.begin(), place_of);
  return places;
}

vk::Encoder encoder_for(const vk::Pipelines& pipelines, VkCommandBuffer commands) {
  if (commands == VK_NULL_HANDLE) throw InvalidArgument("commands", "a command buffer is needed");
  return {pipelines, commands, vk::Encoder::Start::after_callers_barrier};
}

}  // namespace

struct Kernels::State {
  State(const vk::InstanceFunctions& instance, vk::Gpu adopted, VkPipelineCache cache)
      : gpu(std::move(adopted)), pipelines(gpu, cache), chooser(pipelines, [this, instance] {
          return std::make_shared<vk::Context>(instance, gpu.adapter());
        }) {}

  vk::Gpu gpu;
  vk::Pipelines pipelines;
  compiling::Chooser chooser;
};

struct Call::State {
  std::shared_ptr<Kernels::State> kernels;
  Compiled compiled;
  std::vector<vk::Pipeline> run = kernels->pipelines.of(compiled.plan().dispatches);
  std::vector<vk::Pipeline> preparation = kernels->pipelines.of(compiled.plan().preparation);
};

const Compiled& Call::compiled() const { return state_->compiled; }

Call Call::at(std::uint64_t size) const {
  return Call(std::make_shared<State>(State{state_->kernels, compiled().at(size)}));
}

void Call::record(VkCommandBuffer commands, std::span<const BufferView> operands,
                  const BufferView& scratch) const {
  vk::Encoder encoder = encoder_for(state_->kernels->pipelines, commands);
  vk::record_run(encoder, plan(), state_->run, places_of(operands), place_of(scratch));
}

void Call::prepare(VkCommandBuffer commands, std::span<const BufferView> operands) const {
  vk::Encoder encoder = encoder_for(state_->kernels->pipelines, commands);
  vk::record_preparation(encoder, plan(), state_->preparation, places_of(operands));
}

Kernels::Kernels(const PhysicalDevice& physical, VkDevice device,
                 const VkDeviceCreateInfo& created_with, VkPipelineCache cache) {
  const vk::InstanceFunctions api = functions_of(physical);
  state_ = std::make_shared<State>(api, adopt(api, physical.handle, device, created_with), cache);
}

const DeviceInfo& Kernels::info() const { return state_->gpu.info(); }

Compiler Kernels::compiler() const { return Compiler({state_, &state_->chooser}); }

BufferView Kernels::wrap(VkBuffer buffer, VkDeviceSize size) const {
  if (buffer == VK_NULL_HANDLE) throw InvalidArgument("buffer", "the VkBuffer is needed");
  const VkBufferDeviceAddressInfo query{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                        .buffer = buffer};
  return {buffer, state_->gpu.api().vkGetBufferDeviceAddress(state_->gpu.device(), &query), size};
}

Call Kernels::compile(const Problem& problem, const KernelOptions& options) const {
  return Call(
      std::make_shared<Call::State>(Call::State{state_, compiler().compile(problem, options)}));
}

std::vector<Call> Kernels::compile_all(std::span<const Problem> problems,
                                       const KernelOptions& options) const {
  std::vector<Call> calls(problems.size(), Call(nullptr));
  parallel_for(problems.size(), [&](std::uint64_t i, unsigned /*worker*/) {
    calls[i] = compile(problems[i], options);
  });
  return calls;
}

}  // namespace onegpu::vulkan
