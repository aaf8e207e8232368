#include "vulkan/pipelines.hpp"

#include <string_view>
#include <utility>

#include "vulkan/spirv.hpp"

namespace onegpu::vk {
namespace {

double value_of(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return statistic.value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return static_cast<double>(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
      // NVIDIA's driver leaves junk in the upper half of this one.
      if (std::string_view(statistic.name) == "Local Memory Size") {
        return static_cast<std::uint32_t>(statistic.value.u64);
      }
      return static_cast<double>(statistic.value.u64);
    default:
      return statistic.value.f64;
  }
}

}  // namespace

Pipelines::Pipelines(const Gpu& gpu, VkPipelineCache cache)
    : gpu_(gpu), cache_(cache), layout_(gpu.device(), gpu.api().vkDestroyPipelineLayout) {
  const VkPushConstantRange range{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .size = push_words * 4};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &range};
  check(gpu.api().vkCreatePipelineLayout(gpu.device(), &info, nullptr, layout_.out()),
        "creating the pipeline layout");
}

VkPipeline Pipelines::get(const Kernel& kernel) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = built_.find(kernel); found != built_.end()) return found->second->get();
  }
  // Other threads go on meanwhile. If one builds the same, the first to finish is kept.
  Pipeline fresh = build(kernel);
  const std::scoped_lock lock(mutex_);
  return built_.try_emplace(kernel, std::move(fresh)).first->second->get();
}

std::vector<VkPipeline> Pipelines::of(std::span<const Dispatch> dispatches) {
  std::vector<VkPipeline> pipelines;
  for (const Dispatch& dispatch : dispatches) pipelines.push_back(get(dispatch.kernel));
  return pipelines;
}

Pipelines::Pipeline Pipelines::build(const Kernel& kernel) const {
  const DeviceFunctions& api = gpu_.api();
  const Adapter& adapter = gpu_.adapter();
  const std::string action = "compiling the shader " + kernel.shader;
  const auto code = module_for(kernel.shader, adapter);
  const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code.size() * 4,
                                        .pCode = code.data()};
  Owned<VkShaderModule> shader(gpu_.device(), api.vkDestroyShaderModule);
  check(api.vkCreateShaderModule(gpu_.device(), &source, nullptr, shader.out()), action);

  std::vector<VkSpecializationMapEntry> entries;
  for (std::uint32_t id = 0; id < kernel.constants.size(); ++id) entries.push_back({id, id * 4, 4});
  const VkSpecializationInfo constants{.mapEntryCount = static_cast<std::uint32_t>(entries.size()),
                                       .pMapEntries = entries.data(),
                                       .dataSize = entries.size() * 4,
                                       .pData = kernel.constants.data()};
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader.get(),
                .pName = "main",
                .pSpecializationInfo = &constants},
      .layout = layout_.get()};
  // Vulkan promises that this changes no code, so one pipeline serves to run and to inspect.
  if (adapter.reports_statistics) info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo pinned{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = kernel.subgroup_size};
  if (kernel.subgroup_size != 0) {
    if (adapter.pins_subgroups) chain(info.stage, pinned);
    if (adapter.fills_subgroups) {
      info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
  }
  auto pipeline = std::make_unique<Owned<VkPipeline>>(gpu_.device(), api.vkDestroyPipeline);
  check(api.vkCreateComputePipelines(gpu_.device(), cache_, 1, &info, nullptr, pipeline->out()),
        action);
  return pipeline;
}

std::vector<KernelStatistic> Pipelines::statistics(const Kernel& kernel) {
  if (!gpu_.adapter().reports_statistics) return {};
  const VkPipelineExecutableInfoKHR executable{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = get(kernel)};
  const VkPipelineExecutableStatisticKHR blank{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
  std::vector<KernelStatistic> figures;
  for (const auto& statistic : enumerate(blank, gpu_.api().vkGetPipelineExecutableStatisticsKHR,
                                         gpu_.device(), &executable)) {
    figures.push_back({statistic.name, value_of(statistic)});
  }
  return figures;
}

}  // namespace onegpu::vk
