// narrow_to: q8 passes every way to round A to 8 bits in runs of 32, and nothing coarser.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "ops/contraction.hpp"
#include "ops/eight_bits.hpp"
#include "ops/random.hpp"
#include "support/cases.hpp"
#include "verify/check.hpp"
#include "verify/inputs.hpp"
#include "verify/model_kernel.hpp"

namespace onegpu::app::test {
namespace {

float in_f16(float x) { return decode(DType::f16, encode(DType::f16, x)); }

struct Way {
  std::uint64_t run = 32;
  float largest_code = 127;
  bool scale_in_f16 = true;
  bool codes_by_that_scale = false;
  float (*to_code)(float) = [](float x) { return std::round(x); };

  void round(std::span<float> values) const {
    float peak = 0;
    for (const float x : values) peak = std::max(peak, std::abs(x));
    const float step = peak / largest_code;
    const float kept = scale_in_f16 ? in_f16(step) : step;
    const float inverse = peak == 0 ? 0 : 1 / (codes_by_that_scale ? kept : step);
    for (float& x : values) x = kept * to_code(x * inverse);
  }
};

const std::array allowed_ways{Way{}, Way{.scale_in_f16 = false}, Way{.codes_by_that_scale = true},
                              Way{.to_code = [](float x) { return std::nearbyint(x); }}};

class RoundingKernel : public ModelKernel {
 public:
  explicit RoundingKernel(Way way) : way_(way) {}

  Array run(const Operation& operation, const Arrays& inputs) override {
    const Formula& f = dynamic_cast<const Contraction&>(operation).formula();
    const Array& given = inputs.at("a");
    rounded_ = clone(inputs);
    Array& a = rounded_.at("a") = Array(DType::f32, given.shape());
    const std::uint64_t apart = f.left.term_step();
    for (std::uint64_t line = 0; line < given.size() / f.depth; ++line) {
      for (std::uint64_t k = 0; k < f.depth; k += way_.run) {
        const std::uint64_t start = line / apart * apart * f.depth + line % apart + k * apart;
        std::vector<float> values(std::min(way_.run, f.depth - k));
        given.read(start, apart, values.size(), values.data());
        way_.round(values);
        for (std::uint64_t i = 0; i < values.size(); ++i) a.set(start + i * apart, values[i]);
      }
    }
    return ModelKernel::run(operation, rounded_);
  }

 private:
  Way way_;
  Arrays rounded_;
};

Case case_of(const std::string& words) { return parse_case("gemm narrow_to=q8 " + words); }

Status status_of(const std::string& words, ModelKernel&& kernel) {
  const Case the_case = case_of(words);
  return examine(*operation_of(the_case.problem), the_case, kernel, {}).status;
}

TEST(EightBits, EveryAllowedWayPasses) {
  for (const std::string words :
       {"m=3 n=9 k=4096 dtype_b=q4_0", "m=1 n=1 k=32 dtype_b=q8_0", "m=5 n=7 k=1", "m=5 n=7 k=77",
        "m=4 n=9 k=512 dtype=f16 dtype_b=q4_k dtype_c=f16", "m=4 n=9 k=96 trans_a dtype=bf16",
        "m=4 n=9 k=2048 dtype_c=bf16 batch=2", "m=4 n=9 k=256 dtype_b=q6_k fill=wide-range",
        "m=4 n=9 k=1024 dtype_b=q5_1 alpha=0.3 beta=2 bias activation=silu",
        "m=4 n=9 k=2048 dtype_b=q5_0 accumulate=f16 alpha=0.5 activation=tanh",
        "m=4 n=9 k=64 batch=3 stride_a=40"}) {
    for (const Way& way : allowed_ways) {
      EXPECT_EQ(status_of(words, RoundingKernel(way)), Status::passed) << words;
    }
    ModelKernel to_f16;
    to_f16.takes_permissions = true;
    EXPECT_EQ(status_of(words, std::move(to_f16)), Status::passed) << words;
  }
  EXPECT_EQ(status_of("m=1 n=2 k=65568 dtype_b=q8_0", RoundingKernel({})), Status::passed);
}

TEST(EightBits, WideRangeDataBoundsEveryElement) {
  for (const std::string weights : {"dtype_b=q4_k", "dtype=bf16 dtype_b=q8_0", "trans_b"}) {
    const Case the_case = case_of("m=4 n=9 k=256 fill=wide-range " + weights);
    ModelKernel right;
    const Verification seen = examined(the_case, right).verification;
    EXPECT_EQ(seen.checked, 36U) << weights;
    EXPECT_THAT(seen.blind_spots, testing::IsEmpty()) << weights;

    const auto operation = operation_of(the_case.problem);
    const Arrays inputs = make_inputs(*operation, the_case, Pass::values);
    Array zeros(DType::f32, operation->output().shape);
    zeros.clear();
    EXPECT_FALSE(
        check({*operation, inputs, zeros}, {.tolerance = Tolerance::worst_case}, {.full = true})
            .passed())
        << weights;
  }
}

TEST(OwnData, OnWhichAnyValuePassesIsNotCountedAsChecked) {
  for (const std::string words : {"gemm m=4 n=9 k=256 narrow_to=f16 fill=wide-range",
                                  "gemm m=4 n=9 k=32768 dtype=f16 accumulate=f16 fill=positive"}) {
    ModelKernel right;
    const Examination result = examined(parse_case(words), right);
    EXPECT_EQ(result.verification.checked, 0U) << words;
    EXPECT_THAT(result.verification.blind_spots, testing::ElementsAre("values")) << words;
    EXPECT_THAT(result.lines, testing::Contains(testing::HasSubstr("passes in 36 of 36 elements")));
  }
}

TEST(EightBits, NothingCoarserPasses) {
  for (const std::string words : {"m=1 n=32 k=4096 dtype_b=q4_k", "m=4 n=16 k=256 dtype_b=q8_0",
                                  "m=2 n=16 k=64 dtype=f16 dtype_b=q4_0", "m=3 n=8 k=512"}) {
    SCOPED_TRACE(words);
    for (const Way& way : {Way{.largest_code = 63}, Way{.run = 64}, Way{.run = 256},
                           Way{.to_code = [](float x) { return std::trunc(x); }}}) {
      EXPECT_EQ(status_of(words, RoundingKernel(way)), Status::failed)
          << way.run << " " << way.largest_code;
    }
    RoundingKernel sums_in_f16({});
    sums_in_f16.finished_sum = in_f16;
    EXPECT_EQ(status_of(words, std::move(sums_in_f16)), Status::failed);
  }
}

TEST(EightBits, OneLostTermFailsWhateverElseIsPermitted) {
  for (const std::string more : {"", " accumulate=f16", " dtype_c=f16", " dtype_c=bf16"}) {
    RoundingKernel kernel({});
    kernel.left_term = [](const Formula&, std::uint64_t k, float x) { return k == 1234 ? 0 : x; };
    EXPECT_EQ(status_of("m=1 n=16 k=8192 dtype_b=q4_0" + more, std::move(kernel)), Status::failed)
        << more;
  }
}

TEST(EightBits, ACandidateIsHeldToWhatThatRoundingLosesInPractice) {
  const Case the_case = case_of("m=16 n=64 k=4096 dtype_b=q8_0");
  const auto operation = operation_of(the_case.problem);
  const Arrays inputs = make_inputs(*operation, the_case, Pass::values);
  const auto status_by = [&](const Way& way) {
    return examine_candidate(*operation, the_case, RoundingKernel(way).run(*operation, inputs), {})
        .status;
  };
  for (const Way& way : allowed_ways) EXPECT_EQ(status_by(way), Status::passed);
  EXPECT_EQ(status_by({.largest_code = 15}), Status::failed);
}

TEST(EightBits, TheSumThatMeetsAnOffsetLiesWithinItsError) {
  for (std::uint64_t seed = 0; seed < 2000; ++seed) {
    std::vector<float> values(32);
    for (std::uint64_t i = 0; i < values.size(); ++i) {
      const auto fraction = static_cast<float>(random_bits(seed, i) >> 40) * 0x1p-24F;
      values[i] = std::ldexp(fraction - 0.5F * static_cast<float>(seed % 2), int(seed % 17) - 8);
    }
    EightBitRounding allowed;
    allowed.compute(values.data(), 1, values.size());
    const auto sum = [](const std::vector<float>& terms) {
      return std::accumulate(terms.begin(), terms.end(), 0.0);
    };
    for (const Way& way : allowed_ways) {
      std::vector<float> rounded = values;
      way.round(rounded);
      for (std::size_t i = 0; i < values.size(); ++i) {
        ASSERT_LE(std::abs(rounded[i] - values[i]), allowed.errors[i]) << seed;
      }
      for (const double taken : {sum(values), sum(rounded)}) {
        ASSERT_LE(std::abs(in_f16(static_cast<float>(taken)) - sum(rounded)), allowed.sum_errors[0])
            << seed;
      }
    }
  }
}

}  // namespace
}  // namespace onegpu::app::test
