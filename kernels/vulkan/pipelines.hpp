// The compute pipelines of a device, each built on first use. For any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "onegpu/device.hpp"
#include "onegpu/shader.hpp"
#include "vulkan/gpu.hpp"
#include "vulkan/pipeline_folder.hpp"

namespace onegpu::vk {

/// All the push constants that every device has.
inline constexpr std::uint32_t push_words = 32;

using Executable = std::variant<Owned<VkPipeline>, PtxKernel>;
using Pipeline = std::shared_ptr<const Executable>;

/// Of one that was built from SPIR-V.
inline VkPipeline handle_of(const Executable& built) { return std::get<0>(built).get(); }

struct PipelineRecipe {
  std::span<const std::uint32_t> code;
  ShaderOptions options;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkPipelineCache cache = VK_NULL_HANDLE;
};

/// `action` is what a failure's message calls it.
Pipeline build_pipeline(const Gpu& gpu, const PipelineRecipe& recipe, const std::string& action);

/// Empty where the driver reports none.
std::vector<KernelStatistic> statistics_of(const Gpu& gpu, VkPipeline pipeline);

class Pipelines {
 public:
  /// Beyond `most_kept` it lets go of the pipeline that has gone unused for longest, so whoever
  /// records one must then hold it.
  explicit Pipelines(const Gpu& gpu, VkPipelineCache cache = VK_NULL_HANDLE,
                     std::size_t most_kept = std::numeric_limits<std::size_t>::max());

  /// Before any is built. The folder then takes the place of the cache.
  void keep_in(const std::string& folder) { folder_.emplace(folder); }

  [[nodiscard]] const Gpu& gpu() const { return gpu_; }
  /// One layout serves all: kernels reach their buffers by address.
  [[nodiscard]] VkPipelineLayout layout() const { return layout_.get(); }
  Pipeline get(const Kernel& kernel);
  /// One for each dispatch.
  std::vector<Pipeline> of(std::span<const Dispatch> dispatches);
  /// Empty where the driver reports none.
  std::vector<KernelStatistic> statistics(const Kernel& kernel);

 private:
  struct Kept {
    Pipeline pipeline;
    std::uint64_t last_use = 0;
  };

  [[nodiscard]] Pipeline build(const Kernel& kernel);

  const Gpu& gpu_;
  VkPipelineCache cache_;
  std::optional<PipelineFolder> folder_;
  Owned<VkPipelineLayout> layout_;
  std::mutex mutex_;
  std::map<Kernel, Kept> built_;
  std::size_t most_kept_;
  std::uint64_t uses_ = 0;
};

}  // namespace onegpu::vk
