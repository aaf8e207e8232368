// Calibration of a simulated device, whose true speeds are known.
#include "calibrate/calibration.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <random>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "model/describe.hpp"
#include "ops/operation.hpp"

namespace onegpu::app {
namespace {

Timings simulated_device() {
  return {.device = "simulated",
          .capabilities = {.max_workgroup_invocations = 1024,
                           .max_shared_bytes = 49152,
                           .subgroup_size = 32,
                           .compute_units = 40,
                           .max_loop_steps = 1 << 19,
                           .subgroup_arithmetic = true,
                           .storage_16bit = true}};
}

/// Each tile is up to four times as fast or as slow as the planners assume.
Capabilities with_true_speeds(Capabilities device) {
  Profile truth = estimated_profile(device);
  std::mt19937 random(1);
  for (auto& [key, tile] : truth.tiles) tile.rate *= std::exp2(random() % 401 / 100.0 - 2);
  truth.cycles_per_us = 900;
  device.profile = std::make_shared<Profile>(truth);
  return device;
}

std::vector<Case> products(std::uint64_t step) {
  std::vector<Case> cases;
  for (const std::uint64_t m : {1, 4, 16}) {
    for (const std::uint64_t n : {1, 3, 12}) {
      cases.push_back({GemmProblem{.m = m * step, .n = n * step, .k = 256 + m * n * 4}});
    }
  }
  return cases;
}

class SimulatedDevice : public testing::Test {
 protected:
  [[nodiscard]] double true_us(const GemmProblem& problem, const Plan& chosen) const {
    return plan(problem, truth, {.variant = chosen.variant, .slices = chosen.slices})
               .estimated_cycles /
           truth.profile->cycles_per_us;
  }

  /// The geometric mean of what the choices by `profile` take, over the least possible.
  [[nodiscard]] double slowdown(const std::vector<Case>& cases, const Profile& profile) const {
    Capabilities believed = truth;
    believed.profile = std::make_shared<Profile>(profile);
    double logarithms = 0;
    for (const Case& the_case : cases) {
      const auto& problem = std::get<GemmProblem>(the_case.problem);
      logarithms += std::log(true_us(problem, plan(problem, believed)) /
                             true_us(problem, plan(problem, truth)));
    }
    return std::exp(logarithms / static_cast<double>(cases.size()));
  }

  [[nodiscard]] PlanTimer timer() const {
    const auto time = [this](const TimedProblem& given, std::span<const Plan> plans) {
      const auto problem = std::get<GemmProblem>(given.operation->problem());
      std::vector<double> times;
      for (const Plan& timed : plans) times.push_back(true_us(problem, timed));
      return times;
    };
    return {[](std::span<const Plan> plans, const auto& /*go_on*/) { return plans.size(); }, time};
  }

  const Timings device = simulated_device();
  const Capabilities truth = with_true_speeds(device.capabilities);
};

TEST_F(SimulatedDevice, ItsProfileChoosesWellOnProblemsThatWereNotTimed) {
  const std::vector<Case> timed = products(256);
  const std::vector<Case> others = products(320);
  const Calibration found = calibrate(device, timed, timer(), std::chrono::hours(1));
  EXPECT_EQ(found.problems, timed.size());
  EXPECT_EQ(found.profile.device, "simulated");
  EXPECT_LT(found.mean_ratio, 1.01);
  EXPECT_GT(slowdown(others, estimated_profile(device.capabilities)), 1.1);
  EXPECT_LT(slowdown(others, found.profile), 1.03);
}

TEST_F(SimulatedDevice, SavedTimesGiveAProfileWithoutTheDevice) {
  const std::vector<Case> cases = products(256);
  const Calibration first = calibrate(device, cases, timer(), std::chrono::hours(1));
  Timings saved = first.timings;
  saved.cases.begin()->second[{"a-variant-that-is-gone"}] = {1};
  const Calibration again = refit(saved, cases, std::chrono::hours(1));
  EXPECT_EQ(again.plans, first.plans);
  EXPECT_LT(slowdown(products(320), again.profile), 1.03);
}

TEST_F(SimulatedDevice, AFigureOfOneFamilyIsFittedToo) {
  Profile dear_bytes = estimated_profile(device.capabilities);
  dear_bytes.unpack_instructions *= 4;
  Capabilities real = device.capabilities;
  real.profile = std::make_shared<Profile>(dear_bytes);
  Timings saved = device;
  std::vector<Case> cases;
  for (const Pixel pixel : {Pixel::rgba8, Pixel::r32f}) {
    for (const std::uint64_t radius : {1, 2, 3, 4}) {
      const FilterProblem problem{.width = 1920, .height = 1080, .pixel = pixel, .radius = radius};
      cases.push_back({problem});
      for (const std::string& variant : variants_taking(problem, {})) {
        saved.cases[case_id(cases.back())][{variant}] = {
            plan(problem, real, {.variant = variant}).estimated_cycles / dear_bytes.cycles_per_us};
      }
    }
  }
  const Calibration found = refit(saved, cases, std::chrono::hours(1));
  EXPECT_EQ(found.problems, cases.size());
  EXPECT_LT(found.mean_ratio, 1.01);
  // The tiles' own figures explain a part of the times, so it need not go all the way.
  EXPECT_GT(found.profile.unpack_instructions, 1.5 * Profile().unpack_instructions);
  EXPECT_EQ(found.profile.matrix_gathering, Profile().matrix_gathering);
}

TEST_F(SimulatedDevice, ACompilerThatTakesTheWholeBudgetStillLeavesATime) {
  const std::vector<Case> cases = products(256);
  PlanTimer slow = timer();
  std::size_t ready = 2;
  slow.compile = [&](std::span<const Plan> /*plans*/, const std::function<bool()>& go_on) {
    while (go_on()) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return std::exchange(ready, 0);
  };
  EXPECT_EQ(calibrate(device, cases, slow, std::chrono::seconds(1)).plans, 2);
}

TEST_F(SimulatedDevice, NothingIsTimedWithoutABudgetOrThatWouldTakeLong) {
  const std::vector<Case> small = products(256);
  const std::vector<Case> huge{{GemmProblem{.m = 12000, .n = 12000, .k = 12000}}};
  EXPECT_EQ(calibrate(device, small, timer(), std::chrono::seconds(0)).plans, 0);
  EXPECT_EQ(calibrate(device, huge, timer(), std::chrono::hours(1)).plans, 0);
}

}  // namespace
}  // namespace onegpu::app
