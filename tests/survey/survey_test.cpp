// What a survey decides.
#include <gmock/gmock.h>

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "model/describe.hpp"
#include "onegpu/error.hpp"
#include "onegpu/gemm.hpp"
#include "support/variable.hpp"
#include "survey/examiner.hpp"
#include "survey/survey_file.hpp"

namespace onegpu::app {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr GemmProblem square{.m = 64, .n = 64, .k = 64};

Capabilities roomy_device() {
  return {.max_workgroup_invocations = 1024, .max_shared_bytes = 49152, .storage_16bit = true};
}

Capabilities with_failed(const VariantKeys& failed) {
  Capabilities device = roomy_device();
  Profile profile = estimated_profile(device);
  profile.failed = failed;
  device.profile = std::make_shared<Profile>(profile);
  return device;
}

Result outcome(const std::string& variant, Status status, const std::string& message = "") {
  Result result = planned_result({.problem = square, .variant = variant});
  result.status = status;
  result.message = message;
  return result;
}

TEST(FailedVariants, AreNeverChosenButCanBeForced) {
  VariantKeys failed;
  while (!failed.contains("gemm/fallback")) {
    ASSERT_TRUE(failed.insert("gemm/" + plan(square, with_failed(failed)).variant).second);
  }
  EXPECT_THROW(plan(square, with_failed(failed)), Unsupported);
  EXPECT_EQ(plan(square, with_failed(failed), {.variant = "fallback"}).variant, "fallback");
}

TEST(Checks, MeetEveryFamilyBeforeAnyTwiceAndEveryVariantBeforeAnyTwice) {
  std::set<std::string> families;
  std::set<std::string> variants;
  std::size_t last_new_family = 0;
  std::size_t last_new_variant = 0;
  std::size_t position = 0;
  for (const Case& check : survey_cases(roomy_device()).checks) {
    const std::string key = variant_key(check, check.variant);
    ++position;
    if (families.insert(family_key(key)).second) last_new_family = position;
    if (variants.insert(key).second) last_new_variant = position;
  }
  EXPECT_EQ(last_new_family, families.size());
  EXPECT_EQ(last_new_variant, variants.size());
  EXPECT_GT(position, variants.size());
}

TEST(Checks, TheProfileIsJudgedOnDefaultChoicesThatItIsNotFittedTo) {
  const SurveyCases cases = survey_cases(roomy_device());
  std::set<std::string> fitted;
  for (const Case& the_case : cases.calibration) fitted.insert(case_id(the_case));
  EXPECT_GT(cases.held_out.size(), 40);
  for (const Case& the_case : cases.held_out) {
    EXPECT_EQ(the_case.variant, "");
    EXPECT_FALSE(fitted.contains(case_id(the_case))) << case_id(the_case);
  }
}

TEST(SurveyFindings, BlameAVariantForAllButALackOfMemoryAndDoubtItsUncheckedKin) {
  SurveyFindings findings{.failed_before = {"gemm/fallback"}};
  for (const char* variant : {"plain-16x64x16", "rows-1x8x256", "fallback"}) {
    findings.left.checks.push_back({.problem = square, .variant = variant});
  }
  findings.add(outcome("plain-64x64x16", Status::failed));
  findings.add(outcome("plain-64x64x16", Status::passed));
  findings.add(outcome("rows-4x16x256", Status::error, "out of device memory while allocating"));
  EXPECT_THAT(findings.faults, ElementsAre("gemm/plain-64x64x16"));
  EXPECT_THAT(findings.profile().failed,
              ElementsAre("gemm/fallback", "gemm/plain-16x64x16", "gemm/plain-64x64x16"));
  EXPECT_EQ(findings.report.results.size(), 2);
  EXPECT_EQ(findings.report.results[0].status, Status::failed);
}

TEST(SurveyFindings, ACheckThatLackedMemoryClearsNoVariant) {
  SurveyFindings findings{.device = {.capabilities = roomy_device()},
                          .failed_before = {"gemm/fallback"}};
  findings.add(outcome("fallback", Status::error, "out of device memory while allocating"));
  EXPECT_THAT(findings.profile().failed, ElementsAre("gemm/fallback"));
  EXPECT_TRUE(findings.unchecked().contains("gemm/fallback"));
}

TEST(Examiner, ACrashInTheCalibrationCostsOneVariant) {
  const test::Variable path("VK_LAYER_PATH", ONEGPU_FAULT_LAYER_DIR);
  const test::Variable layer("VK_INSTANCE_LAYERS", "VK_LAYER_ONEGPU_faults");
  const test::Variable fault("ONEGPU_FAULT", "crash:2");
  const test::Variable leave_the_signal_alone("ASAN_OPTIONS", "handle_segv=0");
  SurveyFindings findings{.device = list_devices().front()};
  DeviceExaminer examiner(
      findings, [](const SurveyFindings&) {}, true, ONEGPU_BENCH);
  const TimedProblem problem = timed_problem({.problem = square});
  const std::vector plans{problem.plan({"fallback"}, findings.device.capabilities),
                          problem.plan({"plain-64x64x16"}, findings.device.capabilities)};
  EXPECT_THAT(examiner.timer().time(problem, plans), testing::IsEmpty());
  EXPECT_THAT(findings.faults, ElementsAre("gemm/plain-64x64x16"));
  EXPECT_THAT(findings.report.results.at(0).message, HasSubstr("SIGSEGV"));
  EXPECT_THAT(examiner.timer().time(problem, plans), ElementsAre(testing::Gt(0), 0));
}

TEST(Examiner, TheFileBlamesOnlyTheWorkThatIsUnderWay) {
  SurveyFindings findings{.device = list_devices().front()};
  SurveyFindings saved;
  DeviceExaminer examiner(
      findings, [&](const SurveyFindings& now) { saved = now; }, true, ONEGPU_BENCH);
  CaseQueue queue(2, Case{.problem = square, .iterations = 1});
  examiner.run_next(queue);
  EXPECT_EQ(saved.report.results.at(0).status, Status::error);
  examiner.compile_ahead(queue);
  EXPECT_EQ(saved.report.results.at(0).status, Status::passed);

  examiner.run_next(queue);
  examiner.cut_off_at(DeviceExaminer::Clock::now());
  EXPECT_THROW(examiner.measure_peaks(), Interrupted);
  EXPECT_EQ(saved.report.results.at(0).status, Status::passed);
  EXPECT_THAT(saved.troubles, ElementsAre(HasSubstr("the peaks")));
}

TEST(SurveyFile, HoldsNoPathThatASystemOrADriverGave) {
  for (const std::string text :
       {"cannot start /home/ada/bin/x: denied", R"(no 'C:\Users\Lady ada\icd.json')", "(~/ada/x)",
        R"(in \\ada\share)", "VK_DRIVER_FILES=../ada/icd.json", "first\n/tmp/ada\nlast"}) {
    SurveyFindings findings{.troubles = {text}};
    findings.report.device.driver = text;
    findings.add(outcome("fallback", Status::error, text));
    EXPECT_THAT(survey_text(findings), Not(HasSubstr("ada"))) << text;
  }
  SurveyFindings findings;
  const std::string diagnosis = "gemm/m=4/fast: 3 / 16 are wrong, as if scaled by 1/2";
  findings.add(outcome("fallback", Status::failed, diagnosis));
  EXPECT_THAT(survey_text(findings), HasSubstr(diagnosis));
}

/// The challenger's profile lacks the holder's choice, which takes `holders_us` where others
/// take 1.
ProfileTrial trial_of(std::size_t problems, double holders_us) {
  const Capabilities holder = with_failed({});
  const std::string usual = plan(square, holder).variant;
  const PlanTimer timer{[](std::span<const Plan> plans, const auto&) { return plans.size(); },
                        [&](const TimedProblem&, std::span<const Plan> plans) {
                          std::vector<double> times;
                          for (const Plan& it : plans)
                            times.push_back(it.variant == usual ? holders_us : 1);
                          return times;
                        }};
  const std::vector cases(problems, Case{.problem = square});
  return try_profile(with_failed({"gemm/" + usual}), holder, cases, timer, Seconds(600));
}

TEST(ProfileTrial, AMeasuredProfileGivesWayOnlyToAClearWinOnManyProblems) {
  EXPECT_NEAR(trial_of(30, 2).time_ratio, 0.5, 1e-9);
  EXPECT_TRUE(challenger_wins(trial_of(30, 2), true));
  EXPECT_FALSE(challenger_wins(trial_of(5, 2), true));
  EXPECT_FALSE(challenger_wins(trial_of(30, 1.01), true));
  EXPECT_FALSE(challenger_wins(trial_of(30, 0.5), true));
}

TEST(ProfileTrial, EstimatesGiveWayToAllButAClearLoss) {
  EXPECT_TRUE(challenger_wins(trial_of(5, 1), false));
  EXPECT_FALSE(challenger_wins(trial_of(5, 0.5), false));
}

}  // namespace
}  // namespace onegpu::app
