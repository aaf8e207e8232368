// What engines are promised of attention's kernels and plans.
#include <algorithm>
#include <cmath>
#include <limits>

#include "attention/passes.hpp"
#include "onegpu/error.hpp"
#include "support/device_test.hpp"
#include "support/made_up_gpu.hpp"

namespace onegpu::app::test {
namespace {

using testing::Each;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;
using testing::ThrowsMessage;

constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

using Values = std::vector<float>;

Values waves(std::uint64_t count, float pace) {
  Values values(count);
  for (std::uint64_t i = 0; i < count; ++i)
    values[i] = std::sin(pace * static_cast<float>(i * i % 997));
  return values;
}

/// One head of f32, which matrix units may narrow.
class AttentionKernels : public DeviceTest {
 protected:
  static constexpr std::uint64_t width = 8, most_keys = 400;

  [[nodiscard]] Values run(const Plan& plan) const {
    const Device& device = runner().device();
    const Buffer o = device.allocate(plan.operands.at(3).end);
    const std::vector<BufferSlice> operands{
        device.upload(q), device.upload(k), device.upload(v), o, device.upload(mask), {}};
    CommandList commands = device.commands();
    commands.record(plan, operands);
    commands.submit();
    commands.wait();
    return o.read<float>();
  }

  [[nodiscard]] Values run(const KernelOptions& options) const {
    return run(plan(problem, capabilities(), options));
  }

  [[nodiscard]] std::vector<std::string> one_of_each_family() const {
    std::vector<std::string> names;
    for (const Case& forced : with_each_family({.problem = problem})) {
      names.push_back(forced.variant);
    }
    return names;
  }

  void poison_keys(std::uint64_t first, std::uint64_t end) {
    for (Values* tensor : {&k, &v})
      std::fill_n(&tensor->at(first * width), (end - first) * width, nan);
  }

  AttentionProblem problem{.heads = 1,
                           .queries = 20,
                           .keys = most_keys,
                           .head_dim = width,
                           .scale = 3,
                           .narrow_to = Narrowing::f16};
  Values q = waves(20 * width, 1), k = waves(most_keys * width, 2), v = waves(most_keys * width, 3);
  Values mask = Values(20 * most_keys);
};

TEST_F(AttentionKernels, GiveAQueryTheSameBitsAloneInAnyTileAndInRounds) {
  problem.narrow_to = Narrowing::none;
  problem.causal = true;
  const KernelOptions deterministic{Mode::deterministic};
  const Values together = run(deterministic);
  for (const std::string& variant : variants_taking(problem, deterministic)) {
    EXPECT_EQ(run(KernelOptions{Mode::deterministic, variant}), together) << variant;
  }

  Capabilities short_loops = capabilities();
  short_loops.max_loop_steps = 100;
  const Plan in_rounds = plan(problem, short_loops, deterministic);
  EXPECT_GT(in_rounds.dispatches.size(), 2);
  EXPECT_EQ(run(in_rounds), together);

  // Query 5, as an engine would have decoded it.
  q.erase(q.begin(), q.begin() + 5 * width);
  problem.keys -= problem.queries - 6;
  problem.queries = 1;
  EXPECT_EQ(run(deterministic), Values(&together[5 * width], &together[6 * width]));
}

TEST_F(AttentionKernels, DoNotReadTilesBeforeAWindow) {
  problem.window = 50;
  const Values expected = run(KernelOptions{.matrix_units = false});
  poison_keys(0, 256);
  for (const std::string& variant : one_of_each_family()) {
    EXPECT_THAT(run(KernelOptions{.variant = variant}), Pointwise(FloatNear(0.02), expected))
        << variant;
  }
}

TEST_F(AttentionKernels, DoNotReadTilesThatAMaskHides) {
  problem.mask = true;
  for (std::uint64_t i = 0; i < mask.size(); ++i) {
    if (i % most_keys / 128 == 1) mask[i] = -infinity;
    if (i % most_keys / 64 == 5) mask[i] = std::sin(static_cast<float>(i));
  }
  const Values expected = run(KernelOptions{.matrix_units = false});
  poison_keys(128, 256);
  // So small a problem is worth a survey of its mask only where a barrier is free.
  Capabilities device = capabilities();
  device.profile = std::make_shared<Profile>(Profile{.barrier_cycles = 0});
  for (const std::string& variant : one_of_each_family()) {
    EXPECT_THAT(run(plan(problem, device, {.variant = variant})),
                Pointwise(FloatNear(0.02), expected))
        << variant;
  }
}

TEST_F(AttentionKernels, GiveTheSameWhetherOrNotTheWeightsStayInPlace) {
  if (capabilities().matrix_shapes.empty()) GTEST_SKIP() << "the device has no matrix units";
  for (const std::string& variant : one_of_each_family()) {
    Plan exchanging = plan(problem, capabilities(), {.variant = variant, .slices = 1});
    Kernel& kernel = exchanging.dispatches.front().kernel;
    if (kernel.subgroup_size == 0) continue;
    const Values usual = run(exchanging);
    kernel.constants.at(planning::SubgroupParts().TRIES_IN_PLACE.index) = 0;
    EXPECT_EQ(run(exchanging), usual) << variant;
  }
}

TEST_F(AttentionKernels, ServeAGrowingCacheWithOneCompilation) {
  problem.capacity = most_keys;
  problem.causal = true;
  const Compiled range =
      runner().device().compiler().compile(problem, {.matrix_units = false, .varying = "keys"});
  for (const std::uint64_t keys : {399, 257, 64, 21, 1}) {
    poison_keys(keys, most_keys);
    problem.keys = keys;
    EXPECT_THAT(run(range.at(keys).plan()),
                Pointwise(FloatNear(1e-5), run(KernelOptions{.matrix_units = false})));
  }
}

const Capabilities large_gpu = made_up_gpu();

AttentionProblem layer(std::uint64_t queries, std::uint64_t keys) {
  return {.heads = 32,
          .queries = queries,
          .keys = keys,
          .head_dim = 128,
          .kv_heads = 8,
          .mask = true,
          .dtype = DType::f16};
}

TEST(AttentionPlans, ScratchStopsGrowingWithTheKeys) {
  for (const Mode mode : {Mode::fast, Mode::deterministic}) {
    for (const std::uint64_t queries : {1, 8, 512, 16384}) {
      EXPECT_EQ(plan(layer(queries, 1 << 22), large_gpu, {mode}).scratch,
                plan(layer(queries, 1 << 18), large_gpu, {mode}).scratch)
          << queries;
    }
  }
}

TEST(AttentionPlans, FewQueriesSplitTheKeysAndPromptsDoNot) {
  const Plan decode = plan(layer(1, 32768), large_gpu);
  EXPECT_THAT(decode.variant, testing::StartsWith("split-kv-"));
  EXPECT_GT(decode.slices, 8);
  const Plan prompt = plan(layer(4096, 4096), large_gpu);
  EXPECT_THAT(prompt.variant, testing::StartsWith("prompt-"));
  EXPECT_EQ(prompt.slices, 1);
}

TEST(AttentionPlans, EveryHeadSizeGetsMatrixUnits) {
  for (std::uint64_t size = 1; size <= max_head_dim; ++size) {
    for (const std::uint64_t queries : {1, 512}) {
      AttentionProblem problem = layer(queries, 4096);
      problem.head_dim = size;
      EXPECT_THAT(plan(problem, large_gpu).variant, testing::Not(HasSubstr("plain"))) << size;
      EXPECT_NO_THROW(plan(problem, Capabilities{})) << size;
    }
  }
}

TEST(AttentionPlans, NothingIsNarrowedWithoutPermission) {
  std::vector<std::string> variants;
  for (const auto member :
       {&AttentionProblem::dtype_q, &AttentionProblem::dtype_k, &AttentionProblem::dtype_v}) {
    for (const Narrowing permission : {Narrowing::none, Narrowing::tf32}) {
      AttentionProblem problem = layer(512, 512);
      problem.*member = DType::f32;
      problem.narrow_to = permission;
      variants.push_back(plan(problem, large_gpu).variant);
    }
  }
  EXPECT_THAT(variants, Each(HasSubstr("plain")));
}

TEST(AttentionProblems, ABadCombinationIsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"kv_heads=4", "kv_heads is 4, but must divide heads = 6"},
      {"capacity=7", "capacity is 7, but must be at least keys = 8"},
      {"value_dim=577", "value_dim is 577, but must be at most 576"},
      {"dtype_k=q8_0", "head_dim is 40, but must be a whole number of q8_0 blocks"},
      {"dtype_v=q4_k", "dtype_v is q4_k, but must be f32, f16, bf16 or a block type of 32"},
      {"dtype_q=q8_0", "dtype_q is q8_0, but must be f32, f16 or bf16"},
      {"alibi=8", "there is no mask for its slopes"},
      {"softcap=-1", "must not be negative"},
  };
  for (const auto& [words, cause] : refusals) {
    const std::string line = "attention heads=6 queries=2 keys=8 head_dim=40 " + words;
    EXPECT_THAT([&] { resolve(parse_case(line).problem); },
                ThrowsMessage<std::exception>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace onegpu::app::test
