// Drivers write out every call of a function before they drop the branches that the constants rule
// out. That takes much of their time, and makes loops look too long to unroll.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace onegpu::vk {

/// The module without the calls that these specialization constants, by id, make unreachable. It
/// follows conditions that compare constants, and those that join such comparisons.
std::vector<std::uint32_t> without_dead_calls(std::span<const std::uint32_t> code,
                                              std::span<const std::uint32_t> constants);

}  // namespace onegpu::vk
