#include <gmock/gmock.h>

#include <algorithm>

#include "gate/compare.hpp"
#include "report/samples.hpp"

namespace onegpu::app {
namespace {

using testing::HasSubstr;

void slow_down(Result& result, double factor) {
  for (double& sample : result.timing->samples_us) sample *= factor;
  result.timing->median_us *= factor;
}

TEST(Gate, EqualRunsRaiseNoAlarmHoweverManyCasesTheyHave) {
  std::mt19937 random(1);
  for (const auto& [cases, runs] : {std::pair{1, 200}, {20, 200}, {500, 5}}) {
    std::size_t alarms = 0;
    for (int run = 0; run < runs; ++run) {
      const double drift = cases == 1 ? 0.005 : 0.03;
      const Report base = noisy_run(random, cases, drift, 0.03);
      alarms += compare_reports(base, noisy_run(random, cases, drift, 0.03), {}).failing_cases();
    }
    EXPECT_LE(alarms, static_cast<std::size_t>(runs / 100)) << cases << " cases";
  }
}

TEST(Gate, CatchesOneCaseThatIsATenthSlower) {
  std::mt19937 random(2);
  int caught = 0;
  for (int run = 0; run < 100; ++run) {
    const Report base = noisy_run(random, 20, 0.005, 0.01);
    Report next = noisy_run(random, 20, 0.005, 0.01);
    slow_down(next.results[7], 1.1);
    const Comparison comparison = compare_reports(base, next, {});
    caught += comparison.cases[7].fails && comparison.failing_cases() == 1 ? 1 : 0;
  }
  EXPECT_GE(caught, 99);
}

TEST(Gate, ASlowdownOfManyCasesDoesNotPassForDrift) {
  std::mt19937 random(3);
  for (const std::size_t slowed : {10U, 20U}) {
    const Report base = noisy_run(random, 20, 0.005, 0.01);
    Report next = noisy_run(random, 20, 0.005, 0.01);
    for (std::size_t i = 0; i < slowed; ++i) slow_down(next.results[i], 1.15);
    EXPECT_EQ(compare_reports(base, next, {}).failing_cases(), slowed);
  }
}

TEST(Gate, SlowdownsOfAllSizesDoNotPassForDrift) {
  std::mt19937 random(4);
  const Report base = noisy_run(random, 8, 0.002, 0.005);
  Report next = noisy_run(random, 8, 0.002, 0.005);
  for (std::size_t i = 0; i < 8; ++i) slow_down(next.results[i], std::pow(1.3, i + 1));
  EXPECT_EQ(compare_reports(base, next, {}).failing_cases(), 8U);
}

TEST(Gate, OneSampleASideIsInconclusiveAndSaysWhatToDo) {
  const Comparison comparison =
      compare_reports(report_of({timed("a", {100})}), report_of({timed("a", {110})}), {});
  EXPECT_EQ(comparison.cases[0].verdict, Verdict::inconclusive);
  EXPECT_THAT(comparison.cases[0].detail, HasSubstr("--iterations"));
  EXPECT_EQ(comparison.failing_cases(), 0U);
}

TEST(Gate, ALowClockExcusesOnlyAsMuchAsItExplains) {
  const Report base = report_of({steady("a", 100), steady("b", 100)});
  Report next = report_of({steady("a", 200), steady("b", 300)});
  for (Result& result : next.results) result.timing->relative_clock = 0.5;
  const Comparison comparison = compare_reports(base, next, {});
  EXPECT_EQ(comparison.cases[0].verdict, Verdict::inconclusive);
  EXPECT_THAT(comparison.cases[0].detail, HasSubstr("50% speed"));
  EXPECT_EQ(comparison.cases[1].verdict, Verdict::slower);
}

TEST(Gate, ABusyCpuExcusesOneMeasurementThatLostHalfOfTheCores) {
  const auto verdicts = [](const char* type, double drift) {
    std::mt19937 random(5);
    Report base = noisy_run(random, 20, drift, drift);
    Report next = noisy_run(random, 20, drift, drift);
    base.device.type = next.device.type = type;
    next.results[0] = steady("0", 190);
    next.results[1] = steady("1", 400);
    const Comparison once = compare_reports(base, next, {});
    const Comparison again =
        gate_run(base, next, {}, [&](std::size_t i) { return next.results[i]; });
    return std::vector{once.cases[0].verdict, once.cases[1].verdict, again.cases[0].verdict};
  };
  EXPECT_EQ(verdicts("cpu", 0.05),
            (std::vector{Verdict::inconclusive, Verdict::slower, Verdict::slower}));
  EXPECT_EQ(verdicts("cpu", 0.002), std::vector(3, Verdict::slower));
  EXPECT_EQ(verdicts("discrete", 0.05), std::vector(3, Verdict::slower));
}

class Remeasuring : public testing::Test {
 protected:
  Comparison gate(const std::optional<Result>& again) {
    return gate_run(base, next, {}, [&](std::size_t index) {
      asked.push_back(index);
      return again;
    });
  }

  Report base = report_of({steady("a", 100), steady("b", 100)});
  Report next = report_of({steady("a", 100), steady("b", 130)});
  std::vector<std::size_t> asked;
};

TEST_F(Remeasuring, ClearsASuspectThatWasDisturbed) {
  EXPECT_EQ(gate(steady("b", 101)).failing_cases(), 0U);
  EXPECT_THAT(asked, testing::ElementsAre(1));
  EXPECT_EQ(next.results[1].timing->median_us, 101);
}

TEST_F(Remeasuring, ConfirmsARealSlowdown) {
  EXPECT_EQ(gate(steady("b", 135)).cases[1].verdict, Verdict::slower);
  EXPECT_THAT(asked, testing::ElementsAre(1, 1));
  EXPECT_EQ(next.results[1].timing->median_us, 130);
}

TEST_F(Remeasuring, KeepsAFailureThatTurnsUp) {
  const Comparison comparison = gate(Result{.id = "b", .status = Status::failed});
  EXPECT_EQ(comparison.cases[1].verdict, Verdict::new_failure);
  EXPECT_EQ(next.results[1].status, Status::failed);
}

TEST_F(Remeasuring, KeepsTheVerdictAfterAnInterruption) {
  EXPECT_EQ(gate(std::nullopt).failing_cases(), 1U);
}

}  // namespace
}  // namespace onegpu::app
