// The timestamp queries of one recording.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "vulkan/gpu.hpp"

namespace onegpu::vk {

class Timestamps {
 public:
  explicit Timestamps(const Gpu& gpu) : gpu_(gpu) {}

  /// Returns the mark's number.
  std::uint32_t write(VkCommandBuffer commands);
  /// Reads the marks of a run that has finished.
  void collect();
  [[nodiscard]] double elapsed_us(std::uint32_t from, std::uint32_t to) const;

 private:
  const Gpu& gpu_;
  std::deque<Owned<VkQueryPool>> pools_;
  std::uint32_t count_ = 0;
  std::vector<std::uint64_t> ticks_;
};

}  // namespace onegpu::vk
