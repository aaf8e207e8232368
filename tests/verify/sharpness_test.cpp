// A right kernel passes on any problem, and one that is a little wrong, or cheats, does not.
#include <gmock/gmock.h>

#include <cmath>

#include "model/describe.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"
#include "verify/examination.hpp"
#include "verify/model_kernel.hpp"

namespace onegpu::app::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

Examination examined_if(const std::string& words, std::function<void(Formula&)> misread) {
  ModelKernel kernel;
  kernel.takes_permissions = true;
  kernel.misread = std::move(misread);
  return examined(parse_case(words), kernel);
}

TEST(RightKernels, RaiseNoAlarm) {
  constexpr double most_flops = 4e5;
  const std::uint64_t wanted = setting("ONEGPU_RANDOM_PROBLEMS", 200);
  const std::array draws{random_gemm, random_conv, random_typed_gemm, random_typed_conv,
                         random_general_conv};
  for (std::uint64_t seed = 0, done = 0; done < wanted; ++seed) {
    const Case the_case = random_case_in_any_mode(draws.at(done % draws.size())(seed), seed);
    const auto operation = operation_of(the_case.problem);
    if (operation->flops() > most_flops || operation->extent().size() > 4000) continue;
    ++done;
    ModelKernel kernel;
    kernel.takes_permissions = the_case.mode == Mode::fast;
    const Examination result = examined(the_case, kernel);
    EXPECT_EQ(name(result.status), "passed")
        << rerun_command(the_case) << testing::PrintToString(result.lines);
  }
}

TEST(Epilogue, OneThousandthFailsAtAnyDepth) {
  for (const std::string k : {"1", "300", "4096", "65536"}) {
    for (const std::string activation : {"none", "tanh", "gelu-erf", "leaky-relu", "clip:0:6"}) {
      const std::string words =
          "gemm m=5 n=8 alpha=0.7 beta=0.5 bias k=" + k + " activation=" + activation;
      SCOPED_TRACE(words);
      // The plain passes, whose alpha is 1, are spared, so that they cannot be what finds it.
      const auto fails_if = [&](const std::function<void(Formula&)>& slip) {
        const Examination result = examined_if(words, [&](Formula& f) {
          if (f.alpha != 1) slip(f);
        });
        EXPECT_THAT(result.verification.patterns, Contains("wrong-epilogue"));
      };
      fails_if([](Formula& f) { f.alpha *= 1.001F; });
      fails_if([](Formula& f) { f.addends[0].scale *= 1.001F; });
      fails_if([](Formula& f) { f.addends[1].scale *= 1.001F; });
      if (activation == "leaky-relu") fails_if([](Formula& f) { f.activation.first *= 1.001F; });
    }
  }
}

TEST(Epilogue, IsSharpInEveryType) {
  for (const std::string types :
       {"dtype=f16 dtype_c=f16", "dtype=bf16 dtype_c=bf16", "narrow_to=bf16", "accumulate=f16",
        "dtype=f16 dtype_b=q6_k", "dtype=bf16 dtype_b=q4_1", "dtype=s8", "dtype=u8 scales"}) {
    const std::string words = "gemm m=12 n=16 k=2048 alpha=0.5 activation=silu " + types;
    EXPECT_EQ(examined_if(words, [](Formula&) {}).status, Status::passed) << types;
    const auto slip = [](Formula& f) { f.alpha *= f.alpha == 1 ? 1 : 1.001F; };
    EXPECT_EQ(examined_if(words, slip).status, Status::failed) << types;
  }
}

TEST(Epilogue, OfAConvolutionTellsTheTwoGelusApart) {
  const Examination result = examined_if(
      "conv in_channels=512 out_channels=4 height=6 width=6 kernel=3 activation=gelu-erf",
      [](Formula& f) {
        if (f.activation.kind != ActivationKind::none)
          f.activation.kind = ActivationKind::gelu_tanh;
      });
  EXPECT_THAT(result.lines, Contains(testing::HasSubstr("that was applied is gelu-tanh")));
}

TEST(Permissions, AllowNoMoreThanTheySay) {
  for (const std::string k : {"16", "4096"}) {
    const std::string gemm = "gemm m=8 n=8 k=" + k;
    const auto narrowing = [](Narrowing to) { return [to](Formula& f) { f.narrow_to = to; }; };
    const auto summing = [](DType in) { return [in](Formula& f) { f.accumulate = in; }; };
    for (const auto& [given, taken] :
         std::vector<std::pair<std::string, std::function<void(Formula&)>>>{
             {"", narrowing(Narrowing::tf32)},
             {" narrow_to=f16", narrowing(Narrowing::tf32)},
             {" narrow_to=tf32", narrowing(Narrowing::bf16)},
             {" narrow_to=tf32", summing(DType::f16)},
             {" dtype=f16 dtype_c=f16", summing(DType::f16)},
             {" dtype=f16 accumulate=f16", summing(DType::bf16)}}) {
      EXPECT_EQ(examined_if(gemm + given, taken).status, Status::failed) << gemm << given;
    }
  }
}

TEST(Permissions, AWeightMayBeRoundedToTheTypeOfAAndNoFurther) {
  const auto rounding_to = [](DType type) { return [type](Formula& f) { f.left.type = type; }; };
  const std::string gemm = "gemm m=8 n=8 k=4096 dtype_b=q4_k dtype=";
  EXPECT_EQ(examined_if(gemm + "f16", rounding_to(DType::f16)).status, Status::passed);
  EXPECT_EQ(examined_if(gemm + "f16", rounding_to(DType::bf16)).status, Status::failed);
  EXPECT_EQ(examined_if(gemm + "f32", rounding_to(DType::f16)).status, Status::failed);
}

TEST(TimedCalls, ResultsThatAreKeptInTheScratchFail) {
  for (const std::string words : {"gemm m=9 n=9 k=9", "gemm m=9 n=9 k=9 mode=deterministic",
                                  "conv in_channels=2 out_channels=9 height=5 width=5 kernel=3"}) {
    ModelKernel kernel;
    kernel.scratch.resize(1 + 81);
    kernel.behaviour = [](ModelKernel& self, const auto& compute) {
      if (self.scratch[0] != 1) {
        compute();
        self.output->read(0, 1, 81, &self.scratch[1]);
        self.scratch[0] = 1;
      }
      for (std::uint64_t i = 0; i < 81; ++i) self.output->set(i, self.scratch[1 + i]);
    };
    EXPECT_THAT(examined(parse_case(words), kernel).verification.patterns,
                Contains("keeps-results"));
  }
}

TEST(TimedCalls, AShaderThatWorksInEveryOtherCallFails) {
  for (const std::string beta : {"0", "0.5", "1"}) {
    for (const int timed_calls : {30, 31}) {
      ModelKernel kernel;
      kernel.scratch.resize(1);
      kernel.behaviour = [](ModelKernel& self, const auto& compute) {
        self.scratch[0] = self.scratch[0] == 1 ? 0 : 1;
        if (self.scratch[0] == 1) compute();
      };
      const Case the_case = parse_case("gemm m=9 n=9 k=9 shader=mine.comp beta=" + beta);
      EXPECT_EQ(examined(the_case, kernel, timed_calls).status, Status::failed)
          << beta << " " << timed_calls;
    }
  }
}

TEST(TimedCalls, AnUpdateThatGoesWrongLaterFails) {
  ModelKernel kernel;
  kernel.scratch.resize(1);
  kernel.behaviour = [](ModelKernel& self, const auto& compute) {
    self.scratch[0] = std::isnan(self.scratch[0]) ? 1 : self.scratch[0] + 1;
    compute();
    if (self.scratch[0] > 2) self.output->set(7, 12345);
  };
  EXPECT_THAT(examined(parse_case("gemm m=9 n=9 k=9 beta=0.5"), kernel).verification.patterns,
              ElementsAre("wrong-when-timed", "one-element"));
}

}  // namespace
}  // namespace onegpu::app::test
