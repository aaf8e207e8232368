// What drivers do that Vulkan has no way to ask. Only this file looks at a driver's identity.
#pragma once

#include <limits>

#include "onegpu/capabilities.hpp"
#include "vulkan/api.hpp"

namespace onegpu::vk {

struct DriverHabits {
  /// The most work in one submission, so that no watchdog ends it.
  double submission_flops = std::numeric_limits<double>::infinity();
  /// It puts off a timestamp until the work that is encoded with it has ended.
  bool defers_timestamps = false;
};

inline DriverHabits habits_of(VkDriverId driver, DeviceType type) {
  // Half of the usual two seconds, and of the 500 ms of Adreno's kernel driver.
  const bool is_adreno =
      driver == VK_DRIVER_ID_MESA_TURNIP || driver == VK_DRIVER_ID_QUALCOMM_PROPRIETARY;
  const double seconds = is_adreno ? 0.25 : 1;
  const double flops_of_a_slow_one = type == DeviceType::discrete ? 1.2e12 : 5e10;

  DriverHabits habits{.defers_timestamps = driver == VK_DRIVER_ID_MOLTENVK};
  if (type != DeviceType::cpu) habits.submission_flops = seconds * flops_of_a_slow_one;
  return habits;
}

}  // namespace onegpu::vk
