// Each kind of mistake is named. The kernels are the reference, given another problem or other
// data.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "ops/random.hpp"
#include "support/cases.hpp"
#include "verify/examination.hpp"

namespace onegpu::app::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

/// What the kernel does to its problem, to its inputs and to each result.
struct Faults {
  std::function<void(Problem&)> problem = [](Problem&) {};
  std::function<void(Arrays&)> inputs = [](Arrays&) {};
  std::function<double(const Shape& at, double value)> result = [](const Shape&, double x) {
    return x;
  };
  /// Which element of the other problem's output goes to a place.
  std::function<void(Shape& at)> source = [](Shape&) {};
};

class FaultyKernel : public Subject {
 public:
  explicit FaultyKernel(Faults faults) : faults_(std::move(faults)) {}

  Array run(const Operation& operation, const Arrays& given) override {
    Problem problem = operation.problem();
    faults_.problem(problem);
    Arrays inputs = clone(given);
    faults_.inputs(inputs);
    const auto other = operation_of(problem);
    const std::vector<double> values = values_by_reference(*other, inputs);
    const Shape other_shape = other->output().shape;
    Array output(operation.output().element, operation.output().shape);
    for (std::uint64_t i = 0; i < output.size(); ++i) {
      const Shape at = coordinates(output.shape(), i);
      Shape from = at;
      faults_.source(from);
      std::uint64_t index = 0;
      for (std::size_t axis = 0; axis < from.size(); ++axis) {
        index = index * other_shape[axis] + (from[axis] + other_shape[axis]) % other_shape[axis];
      }
      output.set(i, static_cast<float>(faults_.result(at, values[index])));
    }
    return output;
  }
  std::optional<Array> rerun(const Array& /*earlier*/) override { return {}; }
  std::vector<std::string> stray_writes() override { return {}; }

 private:
  static std::vector<double> values_by_reference(const Operation& operation, const Arrays& inputs) {
    const Extent whole = operation.extent();
    std::vector<double> values(whole.size());
    for (std::uint64_t plane = 0; plane < whole.planes; ++plane) {
      const Block block{plane, 0, 0, whole.rows, whole.columns};
      Expected expected;
      operation.reference(inputs)->evaluate(block, Tolerance::worst_case, expected);
      for (std::uint64_t at = 0; at < block.size(); ++at) {
        values[whole.index(block, at / block.columns, at % block.columns)] = expected.values[at];
      }
    }
    return values;
  }

  Faults faults_;
};

std::string message_of(const std::string& words, Subject&& kernel) {
  const Case the_case = parse_case(words);
  const Examination result = examine(*operation_of(the_case.problem), the_case, kernel);
  EXPECT_EQ(result.status, Status::failed) << words;
  std::string message;
  for (const std::string& line : result.lines) message += line + "\n";
  return message;
}

std::string message_of(const std::string& words, Faults faults) {
  return message_of(words, FaultyKernel(std::move(faults)));
}

/// Each element of that input takes the value of another, or 0 if that is beyond the end.
auto misreading(const std::string& tensor,
                const std::function<std::uint64_t(std::uint64_t)>& source) {
  return [=](Arrays& inputs) {
    Array& array = inputs.at(tensor);
    const Array stored = array.clone();
    for (std::uint64_t i = 0; i < array.size(); ++i) {
      array.set_bits(i, source(i) < array.size() ? stored.bits(source(i)) : 0);
    }
  };
}

auto losing_terms(std::uint64_t depth, std::uint64_t first, std::uint64_t last) {
  return misreading("a",
                    [=](auto i) { return i % depth >= first && i % depth <= last ? ~0ULL : i; });
}

template <typename P>
std::function<void(Problem&)> taking(const std::function<void(P&)>& change) {
  return [change](Problem& problem) { change(std::get<P>(problem)); };
}

double noise(const Shape& at) {
  std::uint64_t key = 0;
  for (const std::uint64_t position : at) key = random_bits(key, position);
  return static_cast<double>(key % 200);
}

const std::string gemm = "gemm m=24 n=40 k=41";
const std::string conv = "conv in_channels=4 out_channels=8 height=14 width=15 kernel=3";

TEST(Diagnosis, NamesAnyLostRangeOfTerms) {
  EXPECT_THAT(message_of(gemm, {.inputs = losing_terms(41, 32, 40)}),
              HasSubstr("terms from 32 on are"));
  EXPECT_THAT(message_of(gemm, {.inputs = losing_terms(41, 0, 7)}), HasSubstr("from 0 to 7 are"));
  for (const std::string type : {"f32", "u8 dtype_c=s32"}) {
    EXPECT_THAT(
        message_of("gemm m=8 n=8 k=3000 dtype=" + type, {.inputs = losing_terms(3000, 700, 1899)}),
        HasSubstr("from 700 to 1899 are"));
  }
}

TEST(Diagnosis, NamesAnyShift) {
  EXPECT_THAT(message_of(gemm, {.source =
                                    [](Shape& at) {
                                      at = {at[0] - 3, at[1] + 7};
                                    }}),
              HasSubstr("c[i, j] holds what belongs at c[i - 3, j + 7]"));
  EXPECT_THAT(message_of("filter width=50 height=40", {.source = [](Shape& at) { at[1] += 2; }}),
              HasSubstr("belongs at result[i, j + 2, k]"));
  EXPECT_THAT(message_of(conv + " layout=nhwc", {.source = [](Shape& at) { --at[3]; }}),
              HasSubstr("belongs at y[i, j, k, l - 1]"));
  EXPECT_THAT(message_of(gemm, {.inputs = misreading(
                                    "a", [](auto i) { return i / 41 * 41 + (i + 5) % 41; })}),
              HasSubstr("term k of b was multiplied by term k + 5 of a"));
  EXPECT_THAT(
      message_of(conv + " stride=2 pad=1", {taking<ConvProblem>([](auto& p) { p.pad_left = 2; })}),
      HasSubstr("each window lies 1 too early in x along the width"));
}

TEST(Diagnosis, NamesAnIgnoredFieldOfTheGeometry) {
  using P = ConvProblem;
  EXPECT_THAT(
      message_of(conv + " dilation=2", {taking<P>([](P& p) { p.dilation_h = p.dilation_w = 1; })}),
      HasSubstr("dilation ignored: the dilation was taken for 1\n"));
  EXPECT_THAT(message_of(conv + " stride=2", {taking<P>([](P& p) { p.stride_h = 1; })}),
              HasSubstr("the stride was taken for 1 along the height"));
  const auto pad_at_the_end = [](P& p) {
    p.pad_top = p.pad_left = 0;
    p.pad_bottom = p.pad_right = 2;
  };
  EXPECT_THAT(message_of(conv + " pad=1", {taking<P>(pad_at_the_end)}), HasSubstr("pad ignored"));
  constexpr std::uint64_t pixels = 14 * 15;
  EXPECT_THAT(message_of(conv + " groups=2",
                         {.inputs = misreading("x", [](auto i) { return i % (2 * pixels); })}),
              HasSubstr("groups ignored"));
  EXPECT_THAT(message_of(conv + " batch=3",
                         {.inputs = misreading("x", [](auto i) { return i % (4 * pixels); })}),
              HasSubstr("only batch 0 is right"));
  EXPECT_THAT(
      message_of(conv, {.inputs = misreading("w", [](auto i) { return i % 3 == 2 ? ~0ULL : i; })}),
      HasSubstr("the last tap along the width is missing"));
  EXPECT_THAT(message_of(gemm + " batch=4",
                         {.inputs = misreading("b", [](auto i) { return i % (41 * 40); })}),
              AllOf(HasSubstr("only batch 0 is right"), Not(HasSubstr("columns"))));
}

TEST(Diagnosis, NamesTheWrongGroup) {
  // Filter f reads channel f % 4 if it is the filter f / 4 of that group.
  const auto place_of = [](std::uint64_t filter) { return filter % 4 * 2 + filter / 4; };
  const auto filter_at = [](std::uint64_t place) { return place % 2 * 4 + place / 2; };
  const Faults modulo{
      .inputs = misreading("w", [&](auto i) { return filter_at(i / 9) * 9 + i % 9; }),
      .source = [&](Shape& at) { at[1] = place_of(at[1]); }};
  EXPECT_THAT(message_of(conv + " groups=4", modulo),
              HasSubstr("of group f % 4, and not of group f / 2"));
}

TEST(Diagnosis, NamesSaturationAndWrappingAtAnyWidth) {
  const std::string integers = "gemm m=24 n=24 k=400 dtype=s8 dtype_c=s32";
  for (const int bits : {9, 16, 18}) {
    const double half = std::exp2(bits - 1);
    const std::string width = std::to_string(bits) + "-bit integers";
    EXPECT_THAT(
        message_of(integers,
                   {.result = [=](auto&, double x) { return std::clamp(x, -half, half - 1); }}),
        AllOf(HasSubstr("saturated"), HasSubstr(width)));
    const auto wrap = [=](auto&, double x) {
      return x - 2 * half * std::floor(x / 2 / half + 0.5);
    };
    EXPECT_THAT(message_of(integers, {.result = wrap}),
                AllOf(HasSubstr("wrapped"), HasSubstr(width)));
  }
  EXPECT_THAT(message_of(gemm, {.result = [](auto&, double x) { return std::min(x, 5.0); }}),
              HasSubstr("results stop at 5\n"));
}

TEST(Diagnosis, NamesAnOutputThatIsCut) {
  const auto cut = [](auto&, double x) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(static_cast<float>(x)) & 0xffff0000);
  };
  EXPECT_THAT(message_of(gemm + " dtype=bf16 dtype_c=bf16", {.result = cut}),
              AllOf(HasSubstr("cut to bf16, not rounded"), Not(HasSubstr("precision lost"))));
}

TEST(Diagnosis, NamesConstantOutputsAndChannelsAndCopies) {
  EXPECT_THAT(message_of(gemm, {.result = [](auto&, double) { return 0; }}),
              HasSubstr("every element of c is 0"));
  EXPECT_THAT(message_of(conv, {.result = [](auto& at, double x) { return at[1] == 5 ? 2 : x; }}),
              HasSubstr("every element of channel 5 is 2"));
  const std::string filter = "filter width=32 height=32";
  EXPECT_THAT(message_of(filter, {.result = [](auto& at, double x) { return at[2] == 1 ? 9 : x; }}),
              HasSubstr("every element of channel 1 is 9"));
  EXPECT_THAT(message_of(filter, {taking<FilterProblem>([](auto& p) { p.set_alpha = 255; })}),
              HasSubstr("give --set-alpha 255"));
  EXPECT_THAT(message_of(filter, {taking<FilterProblem>([](auto& p) { p.radius = 0; })}),
              HasSubstr("the output is the input 'image'"));
}

TEST(Diagnosis, NamesEachOfSeveralMistakes) {
  const auto plain = taking<GemmProblem>([](auto& p) {
    p.alpha = 1;
    p.bias = false;
  });
  EXPECT_THAT(
      message_of(gemm + " alpha=3 bias", {plain, losing_terms(41, 32, 40)}),
      AllOf(HasSubstr("terms from 32 on"), HasSubstr("bias missing"), HasSubstr("alpha ignored")));
  const Faults flipped_and_dense{
      taking<ConvProblem>([](auto& p) { p.dilation_h = p.dilation_w = 1; }),
      misreading("w", [](auto i) { return i / 9 * 9 + 8 - i % 9; })};
  EXPECT_THAT(message_of(conv + " dilation=2", flipped_and_dense),
              AllOf(HasSubstr("weights flipped"), HasSubstr("dilation ignored")));
  // A column pass alone, which cuts its sums, and writes a border that it was to skip.
  const auto result = [](auto& at, double x) {
    return at[1] < 4 ? noise(at) : std::floor(x + 1e-3);
  };
  const Faults two_passes{.problem = taking<FilterProblem>([](auto& p) { p.axis = FilterAxis::y; }),
                          .result = result};
  EXPECT_THAT(message_of("filter width=48 height=48 kind=box radius=4 border=skip", two_passes),
              AllOf(HasSubstr("column pass reads image"), HasSubstr("truncated"),
                    HasSubstr("apart from that, only the border is wrong")));
  // What it writes into the left and the right border would fit any border but 'skip'.
  const Faults over_the_border{taking<FilterProblem>([](auto& p) { p.axis = FilterAxis::y; })};
  EXPECT_THAT(
      message_of("filter width=48 height=48 kind=box radius=8 border=skip", over_the_border),
      AllOf(HasSubstr("column pass reads image"), Not(HasSubstr("wrong border"))));
}

TEST(Diagnosis, NamesPixelsThatWereSummedWholeFromTheCentreAlone) {
  const auto scale_words = [](Arrays& inputs) {
    Array& image = inputs.at("image");
    for (std::uint64_t first = 0; first < image.size(); first += 4) {
      std::uint32_t word = 0;
      for (int byte = 0; byte < 4; ++byte) word |= image.bits(first + byte) << 8 * byte;
      const auto scaled = static_cast<std::int32_t>(0.7 * static_cast<std::int32_t>(word));
      for (int byte = 0; byte < 4; ++byte) image.set_bits(first + byte, scaled >> 8 * byte & 255);
    }
  };
  EXPECT_THAT(message_of("filter width=32 height=32",
                         {taking<FilterProblem>([](auto& p) { p.radius = 0; }), scale_words}),
              AllOf(HasSubstr("packed pixels"), HasSubstr("its own pixel times 0.7:")));
}

TEST(Diagnosis, SaysWhereAnUnknownMistakeLeavesTheOutputRight) {
  const auto right_where = [](const std::function<bool(const Shape&)>& is_right) {
    return Faults{
        .result = [=](const Shape& at, double x) { return is_right(at) ? x : noise(at); }};
  };
  EXPECT_THAT(message_of(conv, right_where([](auto& at) { return at[1] == 0 || at[1] == 7; })),
              AllOf(HasSubstr("the channels 0, 7 are right"), Not(HasSubstr("one tile"))));
  EXPECT_THAT(
      message_of("filter width=30 height=30", right_where([](auto& at) { return at[2] == 3; })),
      HasSubstr("channel 3 is right"));
  const auto inside = [](const Shape& at) { return at[0] - 3 < 18 && at[1] - 5 < 30; };
  EXPECT_THAT(message_of(gemm, right_where(inside)), HasSubstr("c[3..20, 5..34] is right"));
  const auto first_tile = [](const Shape& at) {
    return (at[0] < 8 && at[1] < 8) || noise(at) < 100;
  };
  EXPECT_THAT(message_of(gemm, right_where(first_tile)), HasSubstr("c[0..7, 0..7] is right"));
}

TEST(Diagnosis, SuggestsABarrierWhereWrongOutputsDiffer) {
  struct Racing : FaultyKernel {
    using FaultyKernel::FaultyKernel;
    std::optional<Array> rerun(const Array& earlier) override {
      Array other = earlier.clone();
      other.set(3, 100);
      return other;
    }
  };
  EXPECT_THAT(message_of(gemm, Racing(Faults{})), HasSubstr("a barrier may be missing"));
}

}  // namespace
}  // namespace onegpu::app::test
