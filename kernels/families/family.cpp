#include "families/family.hpp"

#include <algorithm>
#include <cmath>

namespace onegpu::planning {
namespace {

std::string shortfall(std::string_view what, std::uint64_t needed, std::uint32_t available) {
  return "needs " + std::to_string(needed) + " " + std::string(what) + ", and the device has " +
         std::to_string(available);
}

}  // namespace

std::string Family::variant_name(const Tile& tile) const {
  return std::string(facts_.name) + "-" + std::to_string(tile.m) + "x" + std::to_string(tile.n) +
         "x" + std::to_string(tile.k);
}

std::string unmet(const Needs& needs, const Capabilities& device) {
  if (needs.storage_16bit && !device.storage_16bit) return "needs 16-bit storage";
  if (needs.pinned_subgroups) {
    if (device.subgroup_size == 0) return "needs a subgroup size that it can rely on";
    const std::uint32_t subgroups = needs.threads / device.subgroup_size;
    if (subgroups > device.max_workgroup_subgroups) {
      return shortfall("subgroups a workgroup", subgroups, device.max_workgroup_subgroups);
    }
  }
  if (needs.threads > device.max_workgroup_invocations) {
    return shortfall("threads a workgroup", needs.threads, device.max_workgroup_invocations);
  }
  if (needs.shared_bytes > device.max_shared_bytes) {
    return shortfall("bytes of shared memory", needs.shared_bytes, device.max_shared_bytes);
  }
  return {};
}

double estimated_residents(std::uint32_t threads, std::uint32_t sums_a_thread,
                           const Capabilities& device) {
  if (device.is_cpu) return 1;
  constexpr double registers_a_unit = 65536;
  const double registers_a_thread = 32 + 1.5 * sums_a_thread;
  return std::clamp(std::floor(registers_a_unit / (threads * registers_a_thread)), 1.0, 16.0);
}

}  // namespace onegpu::planning
