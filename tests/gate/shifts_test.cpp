#include "gate/shifts.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <vector>

namespace onegpu::app {
namespace {

using testing::IsEmpty;

constexpr ShiftSearch search{.threshold = 0.03, .series = 100};

std::vector<double> noisy_times(std::mt19937& random, std::size_t runs, double noise) {
  std::normal_distribution<double> normal;
  std::vector<double> times(runs);
  for (double& us : times) us = 100 * std::exp(noise * normal(random));
  return times;
}

void scale_from(std::vector<double>& times, std::size_t first, double factor) {
  for (std::size_t i = first; i < times.size(); ++i) times[i] *= factor;
}

TEST(Shifts, NoiseOfAnySizeIsNoShift) {
  std::mt19937 random(1);
  int alarms = 0;
  for (const double noise : {0.002, 0.01, 0.03, 0.3}) {
    for (int trial = 0; trial < 500; ++trial) {
      alarms += find_shifts(noisy_times(random, 30, noise), search).empty() ? 0 : 1;
    }
  }
  EXPECT_LE(alarms, 1);
}

TEST(Shifts, AStepOfFivePercentIsPlacedWithinOneRun) {
  std::mt19937 random(2);
  for (std::size_t first = 1; first < 30; ++first) {
    for (int trial = 0; trial < 10; ++trial) {
      std::vector<double> times = noisy_times(random, 30, 0.004);
      scale_from(times, first, 1.05);
      const std::vector<Shift> shifts = find_shifts(times, search);
      ASSERT_EQ(shifts.size(), 1U) << first;
      EXPECT_TRUE(shifts[0].is_step());
      EXPECT_NEAR(shifts[0].first, first, 1);
      EXPECT_NEAR(shifts[0].after_us / shifts[0].before_us, 1.05, 0.015);
    }
  }
}

TEST(Shifts, DriftIsFoundWhereItBegins) {
  std::mt19937 random(3);
  for (const std::size_t first : {1U, 10U, 20U}) {
    std::vector<double> times = noisy_times(random, 30, 0.003);
    for (std::size_t i = first; i < times.size(); ++i) scale_from(times, i, 1.01);
    const std::vector<Shift> shifts = find_shifts(times, search);
    ASSERT_EQ(shifts.size(), 1U) << first;
    EXPECT_NEAR(shifts[0].first, first, 1);
    EXPECT_EQ(shifts[0].last, 29U);
    EXPECT_NEAR(shifts[0].after_us / shifts[0].before_us, std::pow(1.01, 30 - first), 0.01);
  }
}

TEST(Shifts, StepsBelowTheThresholdAddUpToDrift) {
  std::vector<double> times(60, 100);
  scale_from(times, 20, 1.02);
  EXPECT_THAT(find_shifts(times, search), IsEmpty());
  scale_from(times, 40, 1.02);
  const std::vector<Shift> shifts = find_shifts(times, search);
  ASSERT_EQ(shifts.size(), 1U);
  EXPECT_EQ(std::pair(shifts[0].first, shifts[0].last),
            std::pair(std::size_t{20}, std::size_t{40}));
}

TEST(Shifts, SpikesAreNoStepsEvenAtTheEndOfASeriesThatHasHadThem) {
  std::vector<double> times(30, 100);
  times[7] = times[18] = times[19] = times[29] = 120;
  EXPECT_THAT(find_shifts(times, search), IsEmpty());
  times[29] = 150;
  EXPECT_EQ(find_shifts(times, search).size(), 1U);
}

}  // namespace
}  // namespace onegpu::app
