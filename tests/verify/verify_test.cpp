// The verifier on the host: kernels are played by the CPU, with faults planted in them.
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>

#include "ops/random.hpp"
#include "support/cases.hpp"
#include "verify/blocks.hpp"
#include "verify/digest.hpp"
#include "verify/examination.hpp"
#include "verify/fill.hpp"
#include "verify/inputs.hpp"

namespace onegpu::app::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Floats = std::numeric_limits<float>;

/// Adds up the products of two vectors.
using Dot = std::function<float(std::span<const float>, std::span<const float>)>;

float forward(std::span<const float> a, std::span<const float> b) {
  float sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += a[k] * b[k];
  return sum;
}

float backward(std::span<const float> a, std::span<const float> b) {
  float sum = 0;
  for (std::size_t k = a.size(); k-- > 0;) sum = std::fma(a[k], b[k], sum);
  return sum;
}

float blocked(std::span<const float> a, std::span<const float> b) {
  return a.size() <= 256 ? forward(a, b)
                         : forward(a.first(256), b) + blocked(a.subspan(256), b.subspan(256));
}

float pairwise(std::span<const float> a, std::span<const float> b) {
  const std::size_t half = a.size() / 2;
  return half == 0 ? a[0] * b[0]
                   : pairwise(a.first(half), b) + pairwise(a.subspan(half), b.subspan(half));
}

/// The least accurate matrix unit known: four products and the sum so far are cut to 23 bits
/// after the largest one's leading bit, and their sum is rounded toward zero.
float truncating(std::span<const float> a, std::span<const float> b) {
  const auto cut = [](double value, double largest) {
    return largest == 0 ? 0
                        : std::ldexp(std::trunc(std::ldexp(value, 23 - std::ilogb(largest))),
                                     std::ilogb(largest) - 23);
  };
  double sum = 0;
  for (std::size_t start = 0; start < a.size(); start += 4) {
    std::vector<double> terms{sum};
    for (std::size_t k = start; k < std::min(start + 4, a.size()); ++k)
      terms.push_back(double{a[k]} * b[k]);
    const double largest =
        std::abs(std::ranges::max(terms, {}, [](double x) { return std::abs(x); }));
    sum = 0;
    for (const double term : terms) sum += cut(term, largest);
    sum = cut(sum, std::abs(sum));
  }
  return static_cast<float>(sum);
}

Dot with_term_scaled(std::size_t term, float factor) {
  return [=](std::span<const float> a, std::span<const float> b) {
    return forward(a, b) + (factor - 1) * a[term] * b[term];
  };
}

/// Rounds the inputs to nearest, to so many bits after the leading one.
Dot narrowed_to(int bits) {
  return [bits](std::span<const float> a, std::span<const float> b) {
    const auto narrow = [bits](float x) {
      return std::bit_cast<float>((std::bit_cast<std::uint32_t>(x) + (1U << (22 - bits))) >>
                                  (23 - bits) << (23 - bits));
    };
    double sum = 0;
    for (std::size_t k = 0; k < a.size(); ++k) sum += double{narrow(a[k])} * narrow(b[k]);
    return static_cast<float>(sum);
  };
}

/// A GEMM with trans_b and no epilogue.
class HostKernel : public Subject {
 public:
  explicit HostKernel(
      Dot dot, std::function<void(Array&)> tamper = [](Array&) {})
      : dot_(std::move(dot)), tamper_(std::move(tamper)) {}

  Array run(const Operation& operation, const Arrays& inputs) override {
    const std::vector<float> a = values_of(inputs.at("a"));
    const std::vector<float> b = values_of(inputs.at("b"));
    const std::uint64_t depth = inputs.at("a").shape().back();
    const std::uint64_t n = operation.extent().columns;
    Array c(DType::f32, operation.output().shape);
    for (std::uint64_t i = 0; i < c.size(); ++i) {
      c.set(i, dot_(std::span(a).subspan(i / n * depth, depth),
                    std::span(b).subspan(i % n * depth, depth)));
    }
    clean_ = values_of(c);
    shape_ = c.shape();
    tamper_(c);
    return c;
  }
  std::optional<Array> rerun(const Array& /*earlier*/) override {
    Array c = array_of(shape_, clean_);
    tamper_(c);
    return c;
  }
  std::vector<std::string> stray_writes() override { return {}; }

 private:
  Dot dot_;
  std::function<void(Array&)> tamper_;
  std::vector<float> clean_;
  Shape shape_;
};

Examination examined(const std::string& words, HostKernel kernel,
                     const ExaminationOptions& options = {}) {
  const Case the_case = parse_case("gemm trans_b " + words);
  return examine(*operation_of(the_case.problem), the_case, kernel, options);
}

Examination as_candidate(const std::string& words, HostKernel kernel) {
  const Case the_case = parse_case("gemm trans_b " + words);
  const auto operation = operation_of(the_case.problem);
  return examine_candidate(*operation, the_case,
                           kernel.run(*operation, make_inputs(*operation, the_case, Pass::values)));
}

TEST(Generator, IsPinned) {
  EXPECT_EQ(random_bits(0, 0), 0xe220a8397b1dcdaf);  // SplitMix64's first number.
  const Tensor tensor{"a", DType::f32, {300, 1000}, Layout::dense(300'000, 0)};
  std::vector<std::string> digests;
  for (std::size_t fill = 0; fill < fill_names.size(); ++fill) {
    digests.push_back(digest(generate(tensor, static_cast<Fill>(fill), 1)));
  }
  EXPECT_THAT(digests, ElementsAre("2799d472d2dc350e", "9d813e973bf3d0da", "9011c8c8b8831d27",
                                   "39e2e8f27d516f60", "1c98163534cd4bf2"));
}

TEST(Digest, IsPinnedAndKnowsOneNaN) {
  EXPECT_EQ(digest(array_of({4}, {19, 22, 43, 50})), "7813ca770a8bc142");
  for (const DType element : {DType::f32, DType::f16, DType::bf16}) {
    Array other = array_of({2}, {1}, element);
    other.set_bits(1, poison(element));
    EXPECT_EQ(digest(other), digest(array_of({2}, {1, Floats::quiet_NaN()}, element)));
    EXPECT_NE(digest(array_of({1}, {0.0F}, element)), digest(array_of({1}, {-0.0F}, element)));
  }
}

TEST(Examination, CorrectSumsPassOnEveryFill) {
  for (const std::string_view fill : fill_names) {
    for (const Dot& dot : std::vector<Dot>{forward, backward, blocked, pairwise}) {
      for (const std::string k : {"1", "7", "300", "4096"}) {
        const std::string words = "m=12 n=12 k=" + k + " fill=" + std::string(fill);
        EXPECT_EQ(examined(words, HostKernel(dot)).status, Status::passed) << words;
        EXPECT_EQ(as_candidate(words, HostKernel(dot)).status, Status::passed) << words;
      }
    }
  }
}

TEST(Examination, MatrixUnitsThatTruncatePass) {
  for (const std::string fill : {"uniform", "positive", "wide-range"}) {
    for (const std::string k : {"16", "4096"}) {
      const std::string words = "dtype=f16 m=8 n=8 k=" + k + " fill=" + fill;
      EXPECT_EQ(examined(words, HostKernel(truncating)).status, Status::passed) << words;
      EXPECT_EQ(as_candidate(words, HostKernel(truncating)).status, Status::passed) << words;
    }
  }
}

TEST(Examination, SeesOneTermAndNarrowedInputsAtAnyDepth) {
  for (const std::size_t k : {1, 17, 4096, 65536}) {
    const std::string words = "m=3 n=4 k=" + std::to_string(k);
    for (const float factor : {0.0F, 2.0F}) {
      EXPECT_EQ(examined(words, HostKernel(with_term_scaled(k / 3, factor))).status, Status::failed)
          << k;
    }
    for (const int bits : {10, 7}) {
      EXPECT_THAT(examined(words, HostKernel(narrowed_to(bits))).verification.patterns,
                  Contains("precision-lost"))
          << k;
    }
  }
}

TEST(Examination, OnePlantedElementFails) {
  const auto status = [](const std::string& mode,
                         const std::function<std::uint32_t(std::uint32_t)>& change) {
    return examined("m=8 n=8 k=8 mode=" + mode,
                    HostKernel(forward, [&](Array& c) { c.set_bits(29, change(c.bits(29))); }))
        .status;
  };
  for (const std::string mode : {"fast", "deterministic"}) {
    EXPECT_EQ(status(mode, std::identity()), Status::passed);
    for (const std::uint32_t planted : {0x7fc00000U, 0x7f800000U, poison(DType::f32)}) {
      EXPECT_EQ(status(mode, [=](std::uint32_t) { return planted; }), Status::failed);
    }
  }
  EXPECT_EQ(status("deterministic", [](std::uint32_t bits) { return bits ^ 1; }), Status::failed);
}

TEST(Examination, ChecksumsFindWhatSamplesMiss) {
  const std::string words = "m=700 n=600 k=3";
  const Examination clean = examined(words, HostKernel(forward), {.budget = 0});
  EXPECT_EQ(clean.status, Status::passed);
  EXPECT_EQ(clean.verification.method, "sampled");
  EXPECT_TRUE(clean.verification.checksums);
  EXPECT_LT(clean.verification.checked, 700 * 600 / 4);
  for (std::uint64_t i = 0; i < 6; ++i) {
    const std::uint64_t at = random_bits(1, i) % (700 * 600);
    const Examination found = examined(
        words, HostKernel(forward, [=](Array& c) { c.set(at, c.get(at) + 1); }), {.budget = 0});
    EXPECT_EQ(found.status, Status::failed);
    EXPECT_THAT(found.lines, Contains(HasSubstr("c[" + std::to_string(at / 600) + ", " +
                                                std::to_string(at % 600) + "]")));
  }
}

TEST(Examination, SamplesHoldTheCornersAndNeverOverlap) {
  const Extent whole{3, 500, 333};
  std::vector<int> hits(whole.size());
  for (const Block& block : sample_blocks(whole, 1e9, 1, {})) {
    for (std::uint64_t at = 0; at < block.size(); ++at) {
      ++hits.at(whole.index(block, at / block.columns, at % block.columns));
    }
  }
  EXPECT_EQ(std::ranges::max(hits), 1);
  for (const std::uint64_t corner : {0, 332, 499 * 333, 500 * 333 - 1}) {
    EXPECT_EQ(hits[corner] + hits[corner + 2 * 500 * 333], 2);
  }
}

TEST(Examination, OutputsThatVaryWithinTheBoundPassInFastModeOnly) {
  for (const std::string mode : {"fast", "deterministic"}) {
    HostKernel jittery(forward,
                       [runs = 0U](Array& c) mutable { c.set_bits(5, c.bits(5) ^ (runs++ / 4)); });
    const Examination result = examined("m=4 n=4 k=9 repeat=5 mode=" + mode, jittery);
    EXPECT_EQ(result.status, mode == "fast" ? Status::passed : Status::failed);
    EXPECT_EQ(result.verification.distinct_outputs, 2);
    EXPECT_THAT(result.lines, Contains(HasSubstr("within c[1, 1]")));
  }
}

TEST(Examination, FlushedSubnormalsAreReportedAndNotFailed) {
  const Folder folder;
  const std::string words = "m=1 n=1 k=1 mode=deterministic input=a=" +
                            folder.write("a.npy", array_of({1}, {0x1p-130F})) +
                            " input=b=" + folder.write("b.npy", array_of({1}, {4}));
  HostKernel kernel([](auto a, auto b) { return std::isnormal(a[0]) ? a[0] * b[0] : 0; });
  const Examination excused = examined(words, kernel);
  EXPECT_EQ(excused.status, Status::passed);
  EXPECT_EQ(excused.verification.flushed, 1);
  EXPECT_EQ(examined(words, kernel, {.may_flush = false}).status, Status::failed);
}

TEST(Examination, InfinityTimesAFlushedSubnormalMayBeNaN) {
  const Folder folder;
  const auto status = [&](float a) {
    const std::string words =
        "m=1 n=1 k=1 input=a=" + folder.write("a.npy", array_of({1}, {a})) +
        " input=b=" + folder.write("b.npy", array_of({1}, {Floats::infinity()}));
    return as_candidate(words, HostKernel([](auto, auto) { return Floats::quiet_NaN(); })).status;
  };
  EXPECT_EQ(status(Floats::denorm_min()), Status::passed);
  EXPECT_EQ(status(Floats::min()), Status::failed);
}

TEST(Candidate, SaysWhenItWasOnlySampled) {
  EXPECT_THAT(as_candidate("m=400 n=400 k=2 verify=sampled", HostKernel(forward)).lines,
              Contains(HasSubstr("of 160000 elements were checked")));
}

TEST(Candidate, OneDroppedTermAndNarrowedInputsFail) {
  for (const std::size_t k : {16, 512, 4096}) {
    const std::string words = "m=16 n=16 k=" + std::to_string(k);
    // A typical term of uniform data is 1/4.
    const Examination one =
        as_candidate(words, HostKernel(forward, [](Array& c) { c.set(77, c.get(77) - 0.25F); }));
    EXPECT_EQ(one.verification.mismatches, 1);
    EXPECT_LT(one.verification.detectable_error.value(), 0.025);
    for (const int bits : {10, 7}) {
      const Examination narrow = as_candidate(words, HostKernel(narrowed_to(bits)));
      EXPECT_THAT(narrow.verification.patterns, Contains("precision-lost")) << k;
    }
  }
}

}  // namespace
}  // namespace onegpu::app::test
