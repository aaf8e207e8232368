// What the library makes of drivers that no test can run: from their properties, as they report.
#include <gmock/gmock.h>

#include "vulkan/driver_habits.hpp"
#include "vulkan/properties.hpp"

namespace onegpu::vk {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::uint32_t subgroup_size(std::uint32_t narrowest, std::uint32_t widest, bool can_pin) {
  Properties properties;
  properties.v13.minSubgroupSize = narrowest;
  properties.v13.maxSubgroupSize = widest;
  properties.v13.requiredSubgroupSizeStages = can_pin ? VK_SHADER_STAGE_COMPUTE_BIT : 0;
  FeatureChain features({});
  features.v13.subgroupSizeControl = VK_TRUE;
  return capabilities_of(properties, features).subgroup_size;
}

TEST(Subgroups, OneSizeNeedsNoPinningAndARangeDoes) {
  EXPECT_EQ(subgroup_size(32, 32, false), 32);  // NVK and Honeykrisp
  EXPECT_EQ(subgroup_size(4, 32, false), 0);
}

TEST(Subgroups, OfARangeTheNarrowestFrom16IsPinned) {
  EXPECT_EQ(subgroup_size(8, 32, true), 16);    // Intel
  EXPECT_EQ(subgroup_size(32, 64, true), 32);   // RDNA
  EXPECT_EQ(subgroup_size(64, 128, true), 64);  // Adreno
  EXPECT_EQ(subgroup_size(4, 8, true), 8);
}

TEST(FloatControls, WidthsThatShareASwitchAreDeclaredTogether) {
  const Widths all{16, 32, 64};
  const FloatControl one_switch{all, all, VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE};
  const FloatControl two_switches{all, all, VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY};
  EXPECT_THAT(one_switch.declarations_for(32), ElementsAre(16, 32, 64));
  EXPECT_THAT(two_switches.declarations_for(32), ElementsAre(32));
  EXPECT_THAT(two_switches.declarations_for(16), ElementsAre(16, 64));
  EXPECT_THAT((FloatControl{all, all}.declarations_for(16)), ElementsAre(16));
}

TEST(FloatControls, ATiedWidthWithoutTheModeBlocksItOnlyIfTheDeviceComputesInIt) {
  FloatControl control{{16, 32}, {16, 32}, VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE};
  EXPECT_THAT(control.declarations_for(32), ElementsAre(16, 32));
  control.computed.insert(64);
  EXPECT_THAT(control.declarations_for(32), IsEmpty());
  EXPECT_THAT((FloatControl{{32}, {32}}.declarations_for(16)), IsEmpty());
}

TEST(FloatControls, ADeviceWithOneSwitchStillRoundsToNearest) {
  Properties properties;
  properties.v12.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
  properties.v12.shaderRoundingModeRTEFloat16 = VK_TRUE;
  properties.v12.shaderRoundingModeRTEFloat32 = VK_TRUE;
  EXPECT_TRUE(capabilities_of(properties, FeatureChain({})).round_to_nearest);
}

TEST(Habits, AdrenoGetsShorterSubmissionsAndMoltenVKItsOwnForEachTimestamp) {
  const DriverHabits usual = habits_of(VK_DRIVER_ID_MESA_RADV, DeviceType::integrated);
  EXPECT_EQ(habits_of(VK_DRIVER_ID_MESA_TURNIP, DeviceType::integrated).submission_flops,
            usual.submission_flops / 4);
  EXPECT_FALSE(usual.defers_timestamps);
  EXPECT_TRUE(habits_of(VK_DRIVER_ID_MOLTENVK, DeviceType::integrated).defers_timestamps);
}

}  // namespace
}  // namespace onegpu::vk
