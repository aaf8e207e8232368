#include "vulkan/timestamps.hpp"

#include <algorithm>

#include "core/rules.hpp"
#include "core/ticks.hpp"

namespace onegpu::vk {
namespace {

constexpr std::uint32_t pool_size = 256;

}  // namespace

std::uint32_t Timestamps::write(VkCommandBuffer commands) {
  if (gpu_.info().timestamp_bits == 0) throw Unsupported("this device has no timestamps");
  const DeviceFunctions& api = gpu_.api();
  if (count_ % pool_size == 0) {
    const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                     .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                     .queryCount = pool_size};
    auto& pool = pools_.emplace_back(gpu_.device(), api.vkDestroyQueryPool);
    check(api.vkCreateQueryPool(gpu_.device(), &info, nullptr, pool.out()), "creating a timer");
    api.vkCmdResetQueryPool(commands, pool.get(), 0, pool_size);
  }
  api.vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, pools_.back().get(),
                          count_ % pool_size);
  return count_++;
}

void Timestamps::collect() {
  ticks_.resize(count_);
  for (std::uint32_t first = 0; first < count_; first += pool_size) {
    const std::uint32_t count = std::min(pool_size, count_ - first);
    constexpr std::size_t stride = sizeof(std::uint64_t);
    check(gpu_.api().vkGetQueryPoolResults(gpu_.device(), pools_[first / pool_size].get(), 0, count,
                                           count * stride, &ticks_[first], stride,
                                           VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
          "reading timestamps");
  }
}

double Timestamps::elapsed_us(std::uint32_t from, std::uint32_t to) const {
  if (to >= ticks_.size()) refuse({"to", to}, "no finished run has that mark");
  if (from > to) refuse({"from", from}, "it must not come after the other mark");
  const std::uint64_t ticks = ticks_between(ticks_[from], ticks_[to], gpu_.info().timestamp_bits);
  return static_cast<double>(ticks) * gpu_.info().timestamp_period_ns / 1000;
}

}  // namespace onegpu::vk
