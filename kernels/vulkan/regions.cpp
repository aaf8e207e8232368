#include "vulkan/regions.hpp"

#include <algorithm>
#include <string>

namespace onegpu::vk {
namespace {

[[noreturn]] void refuse_region(const Region& region, const std::string& complaint) {
  const std::string name(region.name);
  throw InvalidArgument(name, name + " " + complaint);
}

void require_fit(const Region& region) {
  const auto& [address, size, origin, buffer] = region.place;
  if (address == 0) refuse_region(region, "is needed, but has no buffer");
  if (origin > size || region.end > size - origin) {
    refuse_region(region, "reaches byte " + std::to_string(origin + region.end) +
                              ", but its buffer has only " + std::to_string(size));
  }
}

void require_apart(const Region& output, const Region& other) {
  const VkDeviceAddress begin =
      std::max(output.place.address() + output.begin, other.place.address() + other.begin);
  const VkDeviceAddress end =
      std::min(output.place.address() + output.end, other.place.address() + other.end);
  if (begin >= end) return;
  refuse_region(output, "is written, so it must not overlap " + std::string(other.name) +
                            ", but both take byte " +
                            std::to_string(begin - output.place.buffer_address));
}

}  // namespace

void require_sound(std::span<const Region> regions) {
  for (const Region& region : regions) require_fit(region);
  for (const Region& output : regions) {
    if (!output.written) continue;
    for (const Region& other : regions) {
      if (&other != &output) require_apart(output, other);
    }
  }
}

}  // namespace onegpu::vk
