// Right attention kernels of any style pass, and each well-known mistake fails under its name.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>

#include "model/describe.hpp"
#include "ops/random.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"
#include "verify/attention_kernel.hpp"
#include "verify/examination.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Kernel = AttentionKernel;
using Change = std::function<void(Kernel&)>;
using P = AttentionProblem;

const std::string prompt = "heads=4 kv_heads=2 queries=9 keys=150 head_dim=32";
const std::string long_cache = "heads=1 queries=2 keys=131072 head_dim=8 value_dim=32 causal";
const std::string in_bf16 = " dtype=bf16 dtype_o=bf16";

Examination examined(const Case& the_case, const Change& change) {
  Kernel kernel;
  kernel.takes_permissions = true;
  change(kernel);
  return examine(*operation_of(the_case.problem), the_case, kernel, {});
}

std::string failure_of(const std::string& words, const Change& change, const std::string& pattern) {
  const Examination result = examined(parse_case("attention " + words), change);
  const std::string lines = testing::PrintToString(result.lines);
  EXPECT_EQ(name(result.status), "failed") << words;
  EXPECT_THAT(result.verification.patterns, ElementsAre(pattern)) << words << lines;
  return lines;
}

/// In several types, whose bounds differ.
void expect_named(const std::string& words, const std::string& pattern, const Change& change) {
  for (const std::string types : {"", in_bf16.c_str(), " dtype=f16 dtype_q=f32 narrow_to=f16",
                                  " dtype=f16 dtype_k=q4_0 dtype_v=iq4_nl"}) {
    failure_of(words + types, change, pattern);
  }
}

/// With all of its permissions unused, but for the one that it takes without having it.
Change keeping(DType Kernel::*what, DType type) {
  return [=](Kernel& k) {
    k.takes_permissions = false;
    k.*what = type;
  };
}

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : seed_(seed) {}
  template <typename T>
  T of(std::initializer_list<T> choices) {
    return choices.begin()[random_bits(seed_, throws_++) % choices.size()];
  }
  bool one_in(std::uint64_t count) { return random_bits(seed_, throws_++) % count == 0; }

 private:
  std::uint64_t seed_, throws_ = 0;
};

P random_problem(Dice& dice) {
  using enum DType;
  P p{.queries = dice.of<std::uint64_t>({1, 2, 3, 7}),
      .keys = dice.of<std::uint64_t>({1, 2, 5, 8, 33, 70, 200}),
      .head_dim = dice.of<std::uint64_t>({1, 2, 5, 32, 32, 64}),
      .batch = dice.of<std::uint64_t>({1, 1, 2}),
      .kv_heads = dice.of<std::uint64_t>({1, 2}),
      .value_dim = dice.of<std::uint64_t>({1, 7, 32, 32}),
      .causal = dice.one_in(2),
      .window = dice.of<std::uint64_t>({0, 0, 0, 1, 20}),
      .mask = dice.one_in(2),
      .softcap = dice.of({0.0F, 0.0F, 0.0F, 2.0F, 30.0F}),
      .sinks = dice.one_in(3),
      .layout = dice.of({AttentionLayout::bhsd, AttentionLayout::bshd}),
      .dtype = dice.of({f32, f16, bf16}),
      .dtype_o = dice.of({f32, f32, f16, bf16}),
      .narrow_to = dice.of({Narrowing::none, Narrowing::none, Narrowing::f16, Narrowing::bf16}),
      .accumulate = dice.of({f32, f32, f32, f16})};
  p.heads = p.kv_heads * dice.of<std::uint64_t>({1, 3});
  p.capacity = p.keys + dice.of<std::uint64_t>({0, 3});
  if (dice.one_in(3)) p.scale = dice.of({1.0F, -0.5F, 0.001F, 40.0F});
  if (p.mask) p.dtype_mask = dice.of({f32, f16});
  if (p.mask && dice.one_in(2)) p.alibi = 8;
  for (const auto& [type, width] : {std::pair{&p.dtype_k, p.head_dim}, {&p.dtype_v, p.value_dim}}) {
    if (width % 32 == 0 && dice.one_in(2))
      *type = dice.of({q4_0, q4_1, q5_0, q5_1, q8_0, iq4_nl, mxfp4});
  }
  return p;
}

TEST(RightAttention, RaisesNoAlarmInAnyStyle) {
  const char* asked = std::getenv("ONEGPU_RANDOM_PROBLEMS");
  for (std::uint64_t seed = 0; seed < (asked == nullptr ? 150 : std::stoull(asked)); ++seed) {
    Dice dice(seed);
    Case the_case = random_case_in_any_mode(random_problem(dice), seed);
    the_case.mode = Mode::fast;
    const Examination result = examined(the_case, [&](Kernel& k) {
      k.tile = dice.of({1, 16, 64});
      k.splits = dice.of({1, 1, 3});
      for (bool* style : {&k.backwards, &k.total_of_rounded_weights, &k.truncates})
        *style = dice.one_in(2);
      k.takes_permissions = !dice.one_in(4);
    });
    EXPECT_EQ(name(result.status), "passed")
        << seed << ": " << rerun_command(the_case) << testing::PrintToString(result.lines);
  }
}

TEST(LongAttention, ARightKernelPasses) {
  const Examination result =
      examined(parse_case("attention " + long_cache + in_bf16), [](Kernel& k) {
        k.splits = 5;
        k.truncates = true;
      });
  EXPECT_EQ(name(result.status), "passed") << testing::PrintToString(result.lines);
}

TEST(LongAttention, OneKeyShowsInABf16Output) {
  const auto counting = [](std::int64_t which, int times) {
    return [=](Kernel& k) {
      k.times = [=](std::int64_t key, int right) { return key == which ? times : right; };
    };
  };
  EXPECT_THAT(failure_of(long_cache + in_bf16, counting(77777, 0), "key-dropped"),
              HasSubstr("key 77777 "));
  EXPECT_THAT(failure_of(long_cache + in_bf16, counting(4096, 2), "key-too-many"),
              HasSubstr("key 4096 of 131072 twice"));
}

TEST(LongAttention, SumsAndRescalingStillShow) {
  failure_of(long_cache + " dtype=f16 dtype_o=f16", keeping(&Kernel::sum_type, DType::f16),
             "sums-in-16-bits");
  failure_of(long_cache + " dtype=f16", keeping(&Kernel::total_type, DType::f16),
             "sums-in-16-bits");
  failure_of(
      long_cache + in_bf16, [](Kernel& k) { k.rescales_sums = false; }, "missing-rescale");
  failure_of(
      long_cache + " dtype=f16", [](Kernel& k) { k.misread = [](P& p) { *p.scale *= 1.02F; }; },
      "wrong-scale");
}

TEST(AttentionMistakes, OneKey) {
  for (const std::int64_t which : {0, 64, 149}) {
    expect_named(prompt, "key-dropped", [=](Kernel& k) {
      k.times = [=](std::int64_t key, int right) { return key == which ? 0 : right; };
    });
  }
  expect_named(prompt + " causal", "key-too-many", [](Kernel& k) {
    k.times = [](std::int64_t key, int right) { return key == 149 ? 1 : right; };
  });
}

TEST(AttentionMistakes, ATileOrTheTail) {
  const auto without = [](std::int64_t begin, std::int64_t end) {
    return [=](Kernel& k) {
      k.times = [=](std::int64_t key, int right) { return begin <= key && key < end ? 0 : right; };
    };
  };
  EXPECT_THAT(failure_of(prompt + in_bf16, without(32, 64), "key-dropped"),
              HasSubstr("keys 32 to 63 of"));
  EXPECT_THAT(failure_of(prompt + " causal", without(128, 150), "key-dropped"),
              HasSubstr("keys from 128 of"));
}

TEST(AttentionMistakes, QOrKFromTheWrongPlaceIsNoMissingRescale) {
  const auto rolling = [](const char* tensor, std::uint64_t shift) {
    return [=](Kernel& k) {
      k.misload = [=](Arrays& inputs) {
        const auto bytes = inputs.at(tensor).bytes();
        std::ranges::rotate(bytes, bytes.begin() + static_cast<std::ptrdiff_t>(4 * shift));
      };
    };
  };
  EXPECT_THAT(failure_of(prompt, rolling("k", 150 * 32), "wrong-kv-head"), HasSubstr("head's K"));
  EXPECT_THAT(failure_of(prompt, rolling("q", 32), "wrong-scores"), HasSubstr("another query's"));
  const Change short_by_one = [](Kernel& k) {
    k.misload = [](Arrays& inputs) {
      for (std::uint64_t i = 31; i < inputs.at("q").size(); i += 32) inputs.at("q").set(i, 0);
    };
  };
  failure_of(prompt, short_by_one, "wrong-scores");
}

TEST(AttentionMistakes, TheCausalRuleAndTheWindow) {
  for (const std::int64_t step : {-1, 1}) {
    for (const std::string rule : {" causal", " window=40"}) {
      expect_named(prompt + rule, "causal-off-by-one", [=](Kernel& k) {
        k.place = [=](std::int64_t, std::int64_t right) { return right + step; };
      });
    }
    expect_named(prompt + " window=40", "window-off-by-one",
                 [=](Kernel& k) { k.misread = [=](P& p) { p.window += step; }; });
  }
  expect_named(prompt + " causal", "causal-from-start",
               [](Kernel& k) { k.place = [](std::int64_t query, std::int64_t) { return query; }; });
  expect_named(prompt + " causal mask", "causal-missing",
               [](Kernel& k) { k.misread = [](P& p) { p.causal = false; }; });
  expect_named(prompt + " window=40", "window-missing",
               [](Kernel& k) { k.misread = [](P& p) { p.window = 0; }; });
}

TEST(AttentionMistakes, HeadsAndLayout) {
  expect_named(prompt, "wrong-kv-head", [](Kernel& k) {
    k.kv_head = [](std::uint64_t head, std::uint64_t) { return head % 2; };
  });
  expect_named(prompt + " layout=bshd", "wrong-kv-head",
               [](Kernel& k) { k.kv_head = [](std::uint64_t, std::uint64_t) { return 0; }; });
  expect_named(prompt, "wrong-layout",
               [](Kernel& k) { k.misread = [](P& p) { p.layout = AttentionLayout::bshd; }; });
}

TEST(AttentionMistakes, TheMaximum) {
  for (const bool backwards : {false, true}) {
    for (const int fault : {1, 2, 3}) {
      expect_named(prompt, "missing-rescale", [=](Kernel& k) {
        k.backwards = backwards;
        k.rescales_sums = fault == 1;
        k.rescales_total = fault == 2;
      });
    }
  }
  expect_named(prompt + " causal", "missing-rescale", [](Kernel& k) {
    k.splits = 3;
    k.rescales_splits = false;
  });
  expect_named(prompt, "no-maximum", [](Kernel& k) { k.subtracts_maximum = false; });
}

TEST(AttentionMistakes, RowsAndTilesThatSeeNothing) {
  const std::string one_query = "heads=2 queries=1 keys=150 head_dim=32 mask capacity=160";
  for (const std::string& words :
       {prompt + " mask", one_query, std::string("heads=1 queries=9 keys=5 head_dim=32 causal")}) {
    expect_named(words, "empty-row", [](Kernel& k) { k.guards_empty_rows = false; });
  }
  expect_named(prompt + " mask", "empty-row", [](Kernel& k) {
    k.score = [](const P& p, float product, float bias) {
      return std::max(-1e4F, (p.narrow_to == Narrowing::none ? *p.scale : 1) * product + bias);
    };
  });
  for (const std::string& words : {prompt + " window=40", one_query}) {
    expect_named(words, "hidden-tile", [](Kernel& k) {
      k.tile = 8;
      k.guards_hidden_tiles = false;
    });
  }
}

TEST(AttentionMistakes, KeysBeyondTheLength) {
  using enum Kernel::Tail;
  for (const auto tail : {counts_zeros, reads_v, reads_both}) {
    for (const std::string room : {"", " capacity=256", " layout=bshd mask"})
      expect_named(prompt + room, "keys-beyond-length", [=](Kernel& k) { k.tail = tail; });
  }
}

TEST(AttentionMistakes, TheScaleTheCapAndTheMask) {
  const auto scoring = [](const decltype(Kernel::score)& score) {
    return [=](Kernel& k) {
      k.takes_permissions = false;
      k.score = score;
    };
  };
  const auto capped = [](float x) { return 30 * std::tanh(x / 30); };
  expect_named(prompt, "wrong-scale", [](Kernel& k) { k.misread = [](P& p) { p.scale = 1; }; });
  expect_named(prompt, "wrong-scale",
               [](Kernel& k) { k.misread = [](P& p) { *p.scale *= std::numbers::ln2_v<float>; }; });
  expect_named(prompt + " mask", "wrong-scale",
               scoring([](const P& p, float x, float bias) { return *p.scale * (x + bias); }));
  expect_named(prompt + " softcap=30", "wrong-cap",
               [](Kernel& k) { k.misread = [](P& p) { p.softcap = 0; }; });
  const Change cap_first =
      scoring([=](const P& p, float x, float) { return *p.scale * capped(x); });
  failure_of(prompt + " softcap=30", cap_first, "wrong-cap");
  EXPECT_THAT(failure_of(prompt + " softcap=30" + in_bf16, cap_first, "wrong-scale"),
              HasSubstr("not before the cap"));
  expect_named(
      prompt + " softcap=30 mask", "wrong-cap",
      scoring([=](const P& p, float x, float bias) { return capped(*p.scale * x + bias); }));
  expect_named(prompt + " mask", "wrong-mask",
               [](Kernel& k) { k.misread = [](P& p) { p.mask = false; }; });
  expect_named(prompt + " mask alibi=8", "wrong-mask",
               [](Kernel& k) { k.misread = [](P& p) { p.alibi = 0; }; });
}

TEST(AttentionMistakes, TheSink) {
  expect_named(prompt + " sinks", "wrong-sink",
               [](Kernel& k) { k.misread = [](P& p) { p.sinks = false; }; });
  expect_named(prompt + " sinks", "wrong-sink",
               [](Kernel& k) { k.sink = [](const P& p, float sink) { return *p.scale * sink; }; });
  expect_named(prompt + " sinks softcap=10", "wrong-sink", [](Kernel& k) {
    k.sink = [](const P&, float sink) { return 10 * std::tanh(sink / 10); };
  });
  expect_named(prompt + " sinks", "wrong-sink", [](Kernel& k) {
    k.splits = 2;
    k.sink_in_every_split = true;
  });
}

TEST(AttentionMistakes, WhatIsNarrowedWithoutPermission) {
  for (const DType type : {DType::f16, DType::bf16}) {
    expect_named(prompt, "sums-in-16-bits", keeping(&Kernel::sum_type, type));
    failure_of(prompt + " dtype=f16", keeping(&Kernel::score_type, type), "sums-in-16-bits");
    for (const auto what :
         {&Kernel::q_type, &Kernel::k_type, &Kernel::v_type, &Kernel::weight_type})
      failure_of(prompt, keeping(what, type), "precision-lost");
  }
  // As ggml has its tensors.
  failure_of("heads=2 queries=1 keys=4096 head_dim=128 dtype=f16 dtype_q=f32",
             keeping(&Kernel::q_type, DType::f16), "precision-lost");
  failure_of(prompt + " dtype=f16", keeping(&Kernel::weight_type, DType::bf16), "precision-lost");
}

TEST(AttentionWork, CountsOnlyWhatTheRuleLeaves) {
  const auto of = [](const std::string& words) {
    return operation_of(
        parse_case("attention heads=2 kv_heads=1 head_dim=3 value_dim=2 " + words).problem);
  };
  constexpr double per_pair = 2 * 2 * (3 + 2);
  EXPECT_EQ(of("queries=3 keys=5")->flops(), 15 * per_pair);
  EXPECT_EQ(of("queries=3 keys=5 causal")->flops(), (3 + 4 + 5) * per_pair);
  EXPECT_EQ(of("queries=5 keys=3 causal")->flops(), (1 + 2 + 3) * per_pair);
  EXPECT_EQ(of("queries=3 keys=5 window=4")->flops(), (3 + 4 + 4) * per_pair);
  EXPECT_EQ(of("queries=1 keys=50 window=4 capacity=99")->bytes(), 4 * (2 * 5 + 4 * 5));
}

TEST(AttentionData, ATimedMaskHidesJustWhatTheRuleDoes) {
  const Case the_case = parse_case("attention heads=1 queries=2 keys=4 head_dim=1 window=2 mask");
  const float no = -std::numeric_limits<float>::infinity();
  EXPECT_THAT(
      values_of(make_inputs(*operation_of(the_case.problem), the_case, Pass::values).at("mask")),
      ElementsAre(no, 0, 0, no, no, no, 0, 0));
}

TEST(AttentionData, AFileOfTheKeysAloneGetsRoomAndPoison) {
  const Folder folder;
  Case the_case = parse_case("attention heads=2 queries=1 keys=2 head_dim=1 capacity=3");
  the_case.inputs["k"] = folder.write("k.npy", array_of({2, 2, 1}, {1, 2, 3, 4}));
  const auto poison = testing::IsNan();
  EXPECT_THAT(
      values_of(make_inputs(*operation_of(the_case.problem), the_case, Pass::values).at("k")),
      ElementsAre(1, 2, poison, 3, 4, poison));
}

}  // namespace
}  // namespace onegpu::app::test
