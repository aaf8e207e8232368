// The rules of tuning and of peaks, with made-up times and no device.
#include <gmock/gmock.h>

#include "model/describe.hpp"
#include "onegpu/resources.hpp"
#include "peaks/limits.hpp"
#include "suite/selection.hpp"
#include "support/cases.hpp"
#include "tune/contest.hpp"
#include "tune/tuned_run.hpp"
#include "tune/tuning_view.hpp"

namespace onegpu::app::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// What a made-up variant does in a trial.
struct Behaviour {
  double us = 100;
  Status screening = Status::passed, final = Status::passed;
  std::string digest = "same";
};

Result timed_result(const Case& the_case, double us) {
  Result result = planned_result(the_case);
  result.status = Status::passed;
  result.timing = {.median_us = us, .samples_us = {3 * us, us}};
  return result;
}

class Contests : public testing::Test {
 protected:
  /// The trials that ran; a final one has a star.
  std::vector<std::string> play(const std::map<std::string, Behaviour>& variants,
                                std::size_t most_trials = 100, bool again = false) {
    task.entrants.clear();
    for (const auto& [variant, behaviour] : variants) task.entrants.push_back(variant);
    std::vector<std::string> log;
    const auto run = [&](std::size_t /*task*/, const Case& trial) {
      const bool final = trial.verify != Verify::sampled;
      const Behaviour& behaviour = variants.at(trial.variant);
      log.push_back(trial.variant + (final ? "*" : ""));
      Result result = timed_result(trial, behaviour.us);
      result.status = final ? behaviour.final : behaviour.screening;
      result.verification = {.digest = behaviour.digest};
      return result;
    };
    tune({&task, 1}, again, section, {run, [&] { return log.size() < most_trials; }});
    return log;
  }

  const std::string& winner() { return section.contests.at(task.key).winner; }
  TuningTally tally() { return summarize({&task, 1}, section).tally; }

  TuningTask task{parse_case("gemm m=1 n=1 k=1"), "key"};
  tuning::Section section;
};

TEST_F(Contests, AllAreScreenedAndOnlyTheDefaultAndTheCloseOnesGoOn) {
  EXPECT_THAT(play({{"a", {200}}, {"b", {124}}, {"c", {100}}, {"d", {126}}}),
              ElementsAre("a", "b", "c", "d", "a*", "c*", "b*"));
  EXPECT_EQ(winner(), "c");
  EXPECT_EQ(tally().improved, 1);
}

TEST_F(Contests, TheDefaultHoldsAgainstASmallGain) {
  play({{"a", {100}}, {"b", {99}}});
  EXPECT_EQ(winner(), "a");
  EXPECT_EQ(tally().improved, 0);
}

TEST_F(Contests, AWrongVariantNeverWinsAndThoseItOutranComeBack) {
  EXPECT_THAT(play({{"a", {300}},
                    {"b", {1, Status::failed}},
                    {"c", {10, Status::passed, Status::failed}},
                    {"d", {200}},
                    {"e", {2, Status::unverified}}}),
              ElementsAre("a", "b", "c", "d", "e", "a*", "c*", "d*"));
  EXPECT_EQ(winner(), "d");
  EXPECT_EQ(tally().failed, 2);
}

TEST_F(Contests, AWrongDefaultLosesToAnythingAndAWinnerThatTurnsWrongIsRemoved) {
  play({{"a", {1, Status::failed}}, {"b", {500}}});
  EXPECT_EQ(winner(), "b");
  play({{"a", {1, Status::failed}}, {"b", {500, Status::failed}}}, 100, true);
  EXPECT_EQ(winner(), "");
}

TEST_F(Contests, OtherBitsFailInDeterministicModeAlone) {
  const std::map<std::string, Behaviour> variants{{"a", {}}, {"b", {.us = 50, .digest = "other"}}};
  play(variants);
  EXPECT_EQ(winner(), "b");
  task.the_case.mode = Mode::deterministic;
  play(variants, 100, true);
  EXPECT_EQ(winner(), "a");
  EXPECT_EQ(tally().failed, 1);
}

TEST_F(Contests, GoOnFromAFileAfterAnyTrial) {
  const std::map<std::string, Behaviour> variants{{"a", {200}}, {"b", {110}}, {"c", {100}}};
  const Folder folder;
  for (const char* trial : {"a", "b", "c", "a*", "c*", "b*"}) {
    EXPECT_THAT(play(variants, 1), ElementsAre(trial));
    EXPECT_EQ(tally().unfinished, winner().empty() ? 1 : 0);
    section = tuning::read(folder.write("t.json", tuning::to_json({{section}}))).sections.at(0);
  }
  EXPECT_EQ(winner(), "c");
  EXPECT_THAT(play(variants), IsEmpty());
}

TEST_F(Contests, AnotherReleaseCostsOnlyItsNewVariants) {
  play({{"a", {200}}, {"b", {100}}, {"c", {150}}});
  EXPECT_THAT(play({{"a", {200}}, {"c", {150}}, {"new", {900}}}), ElementsAre("new", "c*"));
  EXPECT_EQ(winner(), "c");
}

TEST_F(Contests, AnErrorIsTriedAgainAndOtherConditionsStartOver) {
  play({{"a", {200}}, {"b", {100, Status::error}}});
  EXPECT_EQ(tally().errors, 1);
  EXPECT_THAT(play({{"a", {200}}, {"b", {100}}}), ElementsAre("b", "b*"));
  task.the_case.cache = Cache::cold;
  EXPECT_THAT(play({{"a", {10}}, {"b", {100}}}, 1), ElementsAre("a"));
  EXPECT_EQ(winner(), "b");
  play({{"a", {10}}, {"b", {100}}});
  EXPECT_EQ(winner(), "a");
}

const Capabilities a_gpu{.max_workgroup_invocations = 1024,
                         .max_shared_bytes = 48 * 1024,
                         .subgroup_size = 32,
                         .subgroup_arithmetic = true,
                         .storage_16bit = true,
                         .round_to_nearest = true,
                         .preserve_inf_nan = true,
                         .matrix_shapes = {{DType::f16, 16, 16, 16}}};

TEST(Tasks, ShareAKeyAreAlwaysCheckedAndWriteNothing) {
  const Capabilities device = a_gpu;
  const Workload workload{{parse_case("gemm m=64 n=64 k=64 verify=off save=c.npy variant=all")},
                          {parse_case("gemm m=64 n=64 k=64 alpha=2")},
                          {parse_case("gemm m=2000000 n=2000000 k=1")}};
  const std::vector<TuningTask> tasks = tuning_tasks(workload, device);
  ASSERT_EQ(tasks.size(), 2);
  EXPECT_EQ(tasks[0].the_case.verify, Verify::automatic);
  EXPECT_EQ(tasks[0].the_case.save, "");
  EXPECT_EQ(tasks[0].entrants.at(0), plan(GemmProblem{64, 64, 64}, device).variant);
  EXPECT_THAT(tasks[0].entrants, testing::Contains(gemm_variants(device).back().name));
  EXPECT_THAT(tasks[1].refusal, HasSubstr("limit"));
}

std::string key_of(const std::string& words) {
  const Case the_case = parse_case(words);
  return tuning_key(the_case.problem, the_case.kernel_options());
}

TEST(Keys, AreThoseOfStoredFiles) {
  EXPECT_EQ(key_of("gemm m=1 n=2 k=3 lda=3 offset_a=8 alpha=5"), "gemm/m=1/n=2/k=3/f32/fast");
  EXPECT_EQ(key_of("gemm m=1 n=2 k=3 dtype=f16 trans_b batch=2 ldc=4 stride_a=0 offset_b=11 beta=2 "
                   "bias activation=clip:0:6 mode=deterministic no_matrix_units"),
            "gemm/m=1/n=2/k=3/f16/trans_b/batch=2/ldc=4/stride_a=0/offset_b=3/beta/bias/clip/"
            "deterministic/no_matrix_units");
  EXPECT_EQ(key_of("gemm m=1 n=2 k=3 portable"), "gemm/m=1/n=2/k=3/f32/fast/portable");
  EXPECT_EQ(key_of("conv in_channels=4 height=8 width=9 out_channels=6 groups=2 kernel=3 "
                   "stride_w=2 auto_pad=same-upper residual"),
            "conv/x=1x4x8x9/w=6x2x3x3/f32/stride=1x2/pad=1x1x1x1/residual/fast");
  EXPECT_EQ(key_of("filter width=9 height=8 kind=box radius=2 pitch=48 keep_alpha"),
            "filter/image=8x9/kernel=5x5/rgba8/clamp/pitch=48/keep_alpha/fast");
  EXPECT_EQ(tuning_key(FilterProblem{.width = 9,
                                     .height = 8,
                                     .kind = FilterKind::custom,
                                     .weights = {1, 0, -1, 2, 0, -2, 1, 0, -1}}),
            "filter/image=8x9/kernel=3x3/rgba8/custom/separable/clamp/fast");
}

class Winners : public testing::Test {
 protected:
  Tuning with_winner(const std::string& variant, Mode mode = Mode::fast) {
    tuning::File file;
    file.section_of(device).contests[tuning_key(problem, {mode})].winner = variant;
    return {folder.write("t.json", tuning::to_json(file)), device};
  }

  [[nodiscard]] std::string matrix_variant() const {
    const std::vector<VariantInfo> variants = gemm_variants(device.capabilities);
    return std::ranges::find_if(variants,
                                [](const VariantInfo& variant) {
                                  return variant.matrix_units && variant.dtypes[0] == DType::f32;
                                })
        ->name;
  }

  Folder folder;
  DeviceInfo device{.name = "GPU \"é\"", .driver = "1.0", .capabilities = a_gpu};
  GemmProblem problem{256, 256, 256};
};

TEST_F(Winners, ServeTheirProblemDeviceAndDriverAlone) {
  const Tuning tuning = with_winner(matrix_variant());
  EXPECT_EQ(tuning.choose(problem).options.variant, matrix_variant());
  EXPECT_EQ(tuning.choose(problem, {.variant = "mine"}).options.variant, "mine");
  EXPECT_EQ(tuning.choose(problem, {Mode::deterministic}).options.variant, "");
  EXPECT_EQ(tuning.choose(GemmProblem{256, 256, 257}).options.variant, "");
  device.driver = "1.1";
  EXPECT_EQ(Tuning(folder.path("t.json"), device).winners(), 0);
}

TEST_F(Winners, ThatCannotRunArePassedOverWithTheReason) {
  const auto expect_note = [](const TunedOptions& chosen, const char* reason) {
    EXPECT_EQ(chosen.options.variant, "");
    EXPECT_THAT(chosen.note, HasSubstr(reason));
  };
  expect_note(with_winner("retired").choose(problem), "this release has none of that name");
  expect_note(with_winner(matrix_variant()).choose(problem, {.max_scratch = 0}), "scratch");
  expect_note(
      with_winner(matrix_variant(), Mode::deterministic).choose(problem, {Mode::deterministic}),
      "fast mode only");
}

TEST_F(Winners, ThatLackMemoryGiveWayToTheDefault) {
  const Result result = run_tuned({problem}, with_winner(matrix_variant()), [](const Case& tried) {
    Result made = timed_result(tried, 1);
    if (!tried.variant.empty()) made = {.status = Status::unsupported, .message = "no room"};
    return made;
  });
  EXPECT_EQ(result.status, Status::passed);
  EXPECT_FALSE(result.tuned);
  EXPECT_THAT(result.message, HasSubstr("passed over: no room"));
}

TEST(Limits, AreThoseOfTheArithmeticThatRanOrOfTheMemory) {
  const Peaks peaks{{"f32_gflops", 100},
                    {"f32_unfused_gflops", 50},
                    {"f32_split_gflops", 200},
                    {"f16_matrix_gflops", 600},
                    {"copy_gbps", 10}};
  const auto limit = [&](const std::string& words, const std::string& family, double bytes = 0) {
    Result result = timed_result(parse_case("gemm m=1 n=1 k=1 " + words), 1);
    const std::vector<VariantInfo> variants = gemm_variants({});
    result.variant = std::ranges::find(variants, family, &VariantInfo::family)->name;
    result.flops = 30e3;
    result.bytes = bytes;
    const Limit found = binding_limit(result, peaks).value_or(Limit());
    return std::pair(found.peak, found.share);
  };
  using testing::Pair;
  EXPECT_THAT(limit("dtype=f16", "plain"), Pair("f32_gflops", 0.3));
  EXPECT_THAT(limit("mode=deterministic", "plain"), Pair("f32_unfused_gflops", 0.6));
  EXPECT_THAT(limit("mode=deterministic dtype=bf16", "plain"), Pair("f32_unfused_gflops", 0.6));
  EXPECT_THAT(limit("mode=deterministic dtype=f16", "plain"), Pair("f32_gflops", 0.3));
  EXPECT_THAT(limit("dtype=f32", "split"), Pair("f32_split_gflops", 0.15));
  EXPECT_THAT(limit("dtype=f32", "fused-split"), Pair("f32_split_gflops", 0.15));
  EXPECT_THAT(limit("dtype=f16", "matrix"), Pair("f16_matrix_gflops", 0.05));
  EXPECT_THAT(limit("dtype=f16", "matrix", 8e3), Pair("copy_gbps", 0.8));
  EXPECT_THAT(limit("narrow_to=tf32", "matrix"), Pair("f16_matrix_gflops", 0.05));
  for (const char* unmeasured : {"dtype=bf16", "narrow_to=bf16", "dtype=s8 dtype_c=s32"}) {
    EXPECT_THAT(limit(unmeasured, "matrix"), Pair("", 0)) << unmeasured;
  }
}

TEST(Resources, AreFoundUnderEachDriversNames) {
  const auto found = [](const std::vector<KernelStatistic>& statistics) {
    const Resources resources = resources_from(statistics);
    return std::array{resources.registers, resources.spilled_bytes};
  };
  EXPECT_THAT(found({{"Binary Size", 9}, {"Register Count", 168}, {"Local Memory Size", 0}}),
              ElementsAre(168, 0));
  EXPECT_THAT(found({{"Spilled VGPRs", 3}, {"VGPRs", 256}, {"Scratch size", 768}}),
              ElementsAre(256, 768));
  EXPECT_THAT(found({{"Scratch Memory Size", 64}}), ElementsAre(std::nullopt, 64));
  EXPECT_THAT(found({{"Number of GPRs", 120}, {"SLM size", 16}}), ElementsAre(120, 16));
  EXPECT_THAT(found({{"GPRs", 255}, {"Scratch", 24}, {"Spills", 6}}), ElementsAre(255, 24));
  EXPECT_THAT(found({{"Registers used", 32}, {"STP Count", 3}}), ElementsAre(128, 12));
}

}  // namespace
}  // namespace onegpu::app::test
