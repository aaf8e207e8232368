#include "vulkan/pipelines.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "vulkan/dead_calls.hpp"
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

/// A VkPipelineCache for a single pipeline.
class OwnCache {
 public:
  OwnCache(const Gpu& gpu, std::string_view data)
      : gpu_(gpu), cache_(gpu.device(), gpu.api().vkDestroyPipelineCache) {
    const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                         .initialDataSize = data.size(),
                                         .pInitialData = data.data()};
    check(gpu.api().vkCreatePipelineCache(gpu.device(), &info, nullptr, cache_.out()),
          "creating a pipeline cache");
  }

  [[nodiscard]] VkPipelineCache get() const { return cache_.get(); }

  [[nodiscard]] std::string data() const {
    const auto fetch = gpu_.api().vkGetPipelineCacheData;
    std::size_t size = 0;
    check(fetch(gpu_.device(), get(), &size, nullptr), "reading a pipeline cache");
    std::string data(size, '\0');
    check(fetch(gpu_.device(), get(), &size, data.data()), "reading a pipeline cache");
    data.resize(size);
    return data;
  }

 private:
  const Gpu& gpu_;
  Owned<VkPipelineCache> cache_;
};

std::string bytes_of_words(std::span<const std::uint32_t> words) {
  return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

Pipeline build_through(PipelineFolder& folder, const Gpu& gpu, const Kernel& kernel,
                       PipelineRecipe recipe, const std::string& action) {
  // An empty cache's data names the device, and the version of the driver's format.
  const std::string empty = OwnCache(gpu, "").data();
  const std::string identity = empty + gpu.info().driver + std::to_string(kernel.subgroup_size) +
                               bytes_of_words(recipe.code) + bytes_of_words(kernel.constants);
  const std::string before = folder.load(identity);
  const OwnCache cache(gpu, before);
  recipe.cache = cache.get();
  Pipeline pipeline = build_pipeline(gpu, recipe, action);
  const std::string after = cache.data();
  if (after.size() > std::max(before.size(), empty.size())) folder.save(identity, after);
  return pipeline;
}

}  // namespace

Pipeline build_pipeline(const Gpu& gpu, const PipelineRecipe& recipe, const std::string& action) {
  const DeviceFunctions& api = gpu.api();
  const Adapter& adapter = gpu.adapter();
  const auto& [code, options, layout, cache] = recipe;
  const VkShaderModuleCreateInfo source{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code.size() * 4,
                                        .pCode = code.data()};
  Owned<VkShaderModule> shader(gpu.device(), api.vkDestroyShaderModule);
  check(api.vkCreateShaderModule(gpu.device(), &source, nullptr, shader.out()), action);

  std::vector<VkSpecializationMapEntry> entries;
  std::vector<std::uint32_t> words;
  for (const auto& [id, word] : options.constants) {
    entries.push_back({id, static_cast<std::uint32_t>(words.size() * 4), 4});
    words.push_back(word);
  }
  const VkSpecializationInfo constants{.mapEntryCount = static_cast<std::uint32_t>(entries.size()),
                                       .pMapEntries = entries.data(),
                                       .dataSize = entries.size() * 4,
                                       .pData = words.data()};
  VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .module = shader.get(),
                .pName = options.entry_point.c_str(),
                .pSpecializationInfo = &constants},
      .layout = layout};
  // Vulkan promises that this changes no code, so one pipeline serves to run and to inspect.
  if (adapter.reports_statistics) info.flags = VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR;
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo pinned{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = options.subgroup_size};
  if (options.subgroup_size != 0) {
    if (adapter.pins_subgroups) chain(info.stage, pinned);
    if (options.full_subgroups && adapter.fills_subgroups) {
      info.stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
  }
  auto built =
      std::make_shared<Executable>(std::in_place_index<0>, gpu.device(), api.vkDestroyPipeline);
  VkPipeline* const handle = std::get<0>(*built).out();
  check(api.vkCreateComputePipelines(gpu.device(), cache, 1, &info, nullptr, handle), action);
  return built;
}

std::vector<KernelStatistic> statistics_of(const Gpu& gpu, VkPipeline pipeline) {
  if (!gpu.adapter().reports_statistics) return {};
  // A driver may keep none, and must not then be asked for the first.
  const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  std::uint32_t executables = 0;
  check(gpu.api().vkGetPipelineExecutablePropertiesKHR(gpu.device(), &whole, &executables, nullptr),
        "counting a pipeline's executables");
  if (executables == 0) return {};
  const VkPipelineExecutableInfoKHR executable{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
  const VkPipelineExecutableStatisticKHR blank{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR};
  std::vector<KernelStatistic> figures;
  for (const auto& statistic : enumerate(blank, gpu.api().vkGetPipelineExecutableStatisticsKHR,
                                         gpu.device(), &executable)) {
    figures.push_back({statistic.name, value_of(statistic)});
  }
  return figures;
}

Pipelines::Pipelines(const Gpu& gpu, VkPipelineCache cache, std::size_t most_kept)
    : gpu_(gpu),
      cache_(cache),
      layout_(gpu.device(), gpu.api().vkDestroyPipelineLayout),
      most_kept_(most_kept) {
  const VkPushConstantRange range{.stageFlags = VK_SHADER_STAGE_COMPUTE_BIT,
                                  .size = push_words * 4};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .pushConstantRangeCount = 1,
                                        .pPushConstantRanges = &range};
  check(gpu.api().vkCreatePipelineLayout(gpu.device(), &info, nullptr, layout_.out()),
        "creating the pipeline layout");
}

Pipeline Pipelines::get(const Kernel& kernel) {
  std::unique_lock lock(mutex_);
  auto found = built_.find(kernel);
  if (found == built_.end()) {
    // Other threads go on meanwhile. If one builds the same, the first to finish is kept.
    lock.unlock();
    Pipeline fresh = build(kernel);
    lock.lock();
    found = built_.try_emplace(kernel, Kept{std::move(fresh)}).first;
  }
  found->second.last_use = ++uses_;
  Pipeline wanted = found->second.pipeline;
  if (built_.size() > most_kept_) {
    const auto last_use = [](const auto& entry) { return entry.second.last_use; };
    built_.erase(std::ranges::min_element(built_, {}, last_use));
  }
  return wanted;
}

std::vector<Pipeline> Pipelines::of(std::span<const Dispatch> dispatches) {
  std::vector<Pipeline> pipelines;
  for (const Dispatch& dispatch : dispatches) pipelines.push_back(get(dispatch.kernel));
  return pipelines;
}

Pipeline Pipelines::build(const Kernel& kernel) {
  const std::string action = "compiling the shader " + kernel.shader;
  if (kernel.ptx) {
    if (!gpu_.info().capabilities.hopper_ptx) throw Unsupported("this device launches no PTX");
    const std::uint32_t threads = kernel.constants.at(0);
    return std::make_shared<Executable>(std::in_place_type<PtxKernel>, gpu_.api(),
                                        specialised_ptx(kernel), threads, action);
  }
  const auto code = without_dead_calls(module_for(kernel.shader, gpu_.adapter()), kernel.constants);
  ShaderOptions options{.subgroup_size = kernel.subgroup_size, .full_subgroups = true};
  for (std::uint32_t id = 0; id < kernel.constants.size(); ++id) {
    options.constants[id] = kernel.constants[id];
  }
  const PipelineRecipe recipe{code, std::move(options), layout_.get(), cache_};
  return folder_ ? build_through(*folder_, gpu_, kernel, recipe, action)
                 : build_pipeline(gpu_, recipe, action);
}

std::vector<KernelStatistic> Pipelines::statistics(const Kernel& kernel) {
  if (kernel.ptx || !gpu_.adapter().reports_statistics) return {};
  return statistics_of(gpu_, handle_of(*get(kernel)));
}

}  // namespace onegpu::vk
