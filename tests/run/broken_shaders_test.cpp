// The example shaders pass. With one mistake put in, each fails and gets the right diagnosis.
#include <png.h>

#include "report/files.hpp"
#include "support/device_test.hpp"

namespace onegpu::app::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::string gemm = "gemm m=37 n=45 k=70";
const std::string conv =
    "conv batch=2 in_channels=3 out_channels=4 height=11 width=13 kernel=3 pad=1";

struct Broken {
  std::string name;
  std::string words;
  std::string right, wrong;  ///< The example's text, and what takes its place.
  std::vector<std::string> patterns;
  std::string detail;  ///< A part of the message.
};

const std::string store = "c[at] = value;";
const std::string product = "left(batch, row, k) * right(batch, k, column)";
const std::string all_terms = "k < p.k &&";
const std::string edge = "row >= p.m || column >= p.n";
const std::string nchw_in =
    "((image * p.in_channels + channel) * p.height + row) * p.width + column";
const std::string nchw_out =
    "((image * p.out_channels + channel) * p.out_height + row) * p.out_width + column";

const std::string sum_starts = "  // `precise` keeps";
const std::string own = "c[row * p.ldc + column]";
const std::string relu = "if (p.activation == RELU && value < 0) value = 0;";
const std::string deep = "gemm m=32 n=32 k=4096";

std::string narrowed(const std::string& mask) {
  const auto cut = [&](const std::string& x) {
    return "uintBitsToFloat(floatBitsToUint(" + x + ") & " + mask + ")";
  };
  return cut("left(batch, row, k)") + " * " + cut("right(batch, k, column)");
}

const std::vector<Broken> broken_shaders{
    {"WritesNothing", gemm, store, "", {"never-written"}, "1665 of 1665"},
    {"SkipsTheLastRows",
     gemm,
     edge,
     "row >= p.m / 8 * 8 || column >= p.n",
     {"never-written", "last-rows"},
     "rows from 32"},
    {"SkipsBothTails",
     gemm,
     edge,
     "row >= 32 || column >= 40",
     {"never-written", "last-rows-and-columns"},
     "columns from 40"},
    {"SkipsAnUpdate",
     gemm + " beta=1",
     edge,
     "row >= p.m || column >= 40",
     {"never-written", "last-columns"}},
    {"WritesARowTooMany",
     gemm,
     "row >= p.m",
     "row > p.m",
     {"out-of-bounds"},
     "45 stray writes to c, the first 1 past its end"},
    {"WritesIntoPadding",
     gemm + " ldc=48",
     "column >= p.n",
     "column >= 46",
     {"out-of-bounds"},
     "offset 45, in its padding"},
    {"WritesBeforeTheOffset",
     gemm + " offset_c=4",
     store,
     store + " c[3] = 0;",
     {"out-of-bounds"},
     "1 before its start"},
    {"ReadsPastK", gemm + " lda=72", all_terms, "k <= p.k &&", {"not-finite"}},
    {"ReadsCWithBetaZero", gemm, "if (p.beta != 0) value", "value", {"not-finite"}},
    {"GivesOneNaN",
     gemm,
     store,
     "c[at] = row == 5 && column == 9 ? uintBitsToFloat(0x7fc00000) : value;",
     {"not-finite", "one-element"},
     "c[5, 9]"},
    {"ZeroesATile",
     gemm,
     store,
     "c[at] = row / 16 == 1 && column / 16 == 1 ? 0 : value;",
     {"one-tile"},
     "c[16..31, 16..31]"},
    {"ErrsInOneElementByATenth",
     gemm,
     store,
     "c[at] = row == 20 && column == 3 ? value * 1.1 + 0.01 : value;",
     {"one-element"},
     "c[20, 3]"},
    {"HasOneBadLane",
     gemm,
     store,
     "c[at] = column % 8 == 5 ? value + 1 : value;",
     {"periodic"},
     "columns whose index modulo 8 is 5"},
    {"GetsTheLastColumnsWrong",
     gemm,
     store,
     "c[at] = column >= 40 ? value + 1 : value;",
     {"last-columns"}},
    {"ForgetsTheBatchStride", gemm + " batch=2", "batch * p.stride_b", "0", {"last-batches"}},
    {"TransposesTheOutput",
     gemm,
     "row * p.ldc + column",
     "column * p.m + row",
     {"output-transposed"}},
    {"IgnoresTransB",
     gemm + " trans_b",
     "column * p.ldb + k",
     "k * p.n + column",
     {"b-transposed"}},
    {"DropsTheLastOfManyTerms",
     "gemm m=8 n=8 k=20000",
     all_terms,
     "k + 1 < p.k &&",
     {"last-term-dropped"}},
    {"IgnoresAlpha", gemm + " alpha=2", "p.alpha * sum", "sum", {"alpha-ignored"}},
    {"IgnoresBeta", gemm + " beta=0.5", "p.beta != 0", "false", {"beta-ignored"}},
    {"ForgetsTheBias", gemm + " bias", "p.has_bias != 0", "false", {"bias-missing"}},
    {"ForgetsTheActivation",
     gemm + " activation=relu",
     "RELU = 1",
     "RELU = 99",
     {"activation-missing"}},
    {"GivesZeroForAnActivation",
     deep + " activation=tanh",
     store,
     "c[at] = p.activation != 0 ? 0.0 : value;",
     {"wrong-epilogue"}},
    {"TakesReluForGelu",
     "gemm m=32 n=32 k=2048 activation=gelu-erf",
     "p.activation == RELU",
     "p.activation != 0",
     {"wrong-activation"},
     "is relu"},
    {"TakesBetaForOne", deep + " beta=0.5", "p.beta * c[at]", "c[at]", {"beta-taken-for-1"}},
    {"AddsTheBiasLast",
     deep + " bias activation=relu",
     "if (p.has_bias != 0) value += bias[p.offset_bias + column];\n  " + relu,
     relu + "if (p.has_bias != 0) value += bias[column];",
     {"bias-after-activation"}},
    {"DropsATermInTheMiddle",
     deep,
     "sum += left",
     "if (k != 1000) sum += left",
     {"term-dropped"},
     "number 1000"},
    {"DropsATermOnlyWithAnActivation",
     deep + " activation=relu",
     all_terms,
     "k + p.activation < p.k &&",
     {"last-term-dropped"}},
    {"SkipsWhatIsThere",
     gemm,
     sum_starts,
     "if (!isnan(" + own + ")) return;" + sum_starts,
     {"skips-work"}},
    {"SkipsOneElementThatIsThere",
     "gemm m=200 n=200 k=4",
     sum_starts,
     "if (row == 7 && column == 9 && !isnan(" + own + ")) return;" + sum_starts,
     {"skips-work"},
     "did not write 1 of the 40000 elements"},
    {"SkipsWhatIsThereWhenColdAndSampled",
     "gemm m=300 n=300 k=4 cache=cold verify=sampled",
     sum_starts,
     "if (!isnan(" + own + ")) return;" + sum_starts,
     {"skips-work"}},
    {"SkipsIfTheFirstRowLooksDone",
     gemm,
     sum_starts,
     "if (row > 0 && c[column] == c[column] && abs(" + own + ") < 100) return;" + sum_starts,
     {"skips-work"}},
    {"SkipsLaterUpdatesOfALongSum",
     "gemm m=8 n=8 k=60000 beta=1",
     sum_starts,
     "if (abs(" + own + ") > 4) return;" + sum_starts,
     {"skips-work", "never-written"}},
    {"GoesWrongAfterItsFirstCall",
     gemm,
     store,
     "c[at] = isnan(c[at]) ? value : 12345.0;",
     {"wrong-when-timed", "differs-between-runs"}},
    {"WritesAGuardWhenTimed",
     gemm,
     store,
     "if (!isnan(c[at])) c[p.m * p.ldc + 3] = 0;" + store,
     {"out-of-bounds"},
     "only in the timed calls, 1 stray write to c"},
    {"NarrowsToTf32", "gemm m=8 n=8 k=20000", product, narrowed("0xffffe000"), {"precision-lost"}},
    {"NarrowsToBf16", gemm, product, narrowed("0xffff0000"), {"precision-lost"}},
    {"AccumulatesInF16",
     "gemm m=16 n=16 k=512 dtype=f16",
     "sum += " + product,
     "sum = unpackHalf2x16(packHalf2x16(vec2(sum + " + product + "))).x",
     {"precision-lost"}},
    {"SumsBackwards",
     gemm + " mode=deterministic",
     product,
     "left(batch, row, p.k - 1 - k) * right(batch, p.k - 1 - k, column)",
     {"rounded-differently"}},
    {"ClampsInPlaceOfPadding",
     conv,
     "if (row >= p.height || column >= p.width) return 0;",
     "row = clamp(int(row), 0, int(p.height) - 1); column = clamp(int(column), 0, int(p.width) - "
     "1);",
     {"padded-border"}},
    {"ReadsNhwc",
     conv,
     nchw_in,
     "((image * p.height + row) * p.width + column) * p.in_channels + channel",
     {"nhwc-for-nchw"},
     "took x for NHWC"},
    {"WritesNhwc",
     conv,
     nchw_out,
     "((image * p.out_height + row) * p.out_width + column) * p.out_channels + channel",
     {"nhwc-for-nchw"},
     "took y for NHWC"},
    {"FlipsTheWeights",
     conv,
     "i * p.kernel_w + j",
     "p.kernel_h * p.kernel_w - 1 - (i * p.kernel_w + j)",
     {"weights-flipped"}},
    {"ForgetsTheResidual",
     conv + " residual",
     "p.has_residual != 0",
     "false",
     {"residual-missing"}},
    {"SkipsTheConvolutionThatIsThere",
     conv,
     "writeonly buffer Y { ELEMENT y[]; };",
     "buffer Y { ELEMENT y[]; };\n#undef NARROW\n#define NARROW(x) (isnan(y[at]) ? x : y[at])",
     {"skips-work"}},
    {"AddsTheResidualLast",
     conv + " residual activation=relu",
     "if (p.has_residual != 0) sum += WIDEN(residual[at]);\n  if (p.activation == RELU && sum < 0) "
     "sum = 0;",
     "if (p.activation == RELU && sum < 0) sum = 0; sum += residual[at];",
     {"residual-after-activation"}},
    {"DropsATermInBf16",
     "conv dtype=bf16 in_channels=2048 out_channels=4 height=4 width=4 kernel=3",
     "sum += weight",
     "if (c + 1 < group_channels || tap < 8) sum += weight",
     {"last-term-dropped"}},
};

class Shaders : public DeviceTest {
 protected:
  using Edits = std::vector<std::pair<std::string, std::string>>;

  [[nodiscard]] Case with_shader(const std::string& words, const Edits& edits = {}) const {
    Case the_case = parse_case(words);
    std::string source =
        read_text(ONEGPU_SOURCE_DIR "/examples/shaders/" + words.substr(0, 4) + ".comp");
    for (const auto& [right, wrong] : edits)
      source.replace(source.find(right), right.size(), wrong);
    the_case.shader = folder.write("my shader.comp", source);
    return the_case;
  }
};

class BrokenShader : public Shaders, public testing::WithParamInterface<Broken> {};

TEST_P(BrokenShader, IsCaughtAndNamed) {
  const Broken& broken = GetParam();
  const Result result = runner().run(with_shader(broken.words, {{broken.right, broken.wrong}}));
  ASSERT_EQ(name(result.status), "failed") << result.message;
  EXPECT_EQ(result.verification->patterns, broken.patterns) << result.message;
  EXPECT_THAT(result.message, HasSubstr(broken.detail));
  EXPECT_FALSE(result.timing);
  EXPECT_GT(result.verification->max_error_over_bound, 1);
}

INSTANTIATE_TEST_SUITE_P(All, BrokenShader, testing::ValuesIn(broken_shaders),
                         [](const auto& row) { return row.param.name; });

TEST_F(Shaders, TheExamplesPassInEveryTypeAndMode) {
  for (const std::string options :
       {" dtype=f32 mode=deterministic", " dtype=f16", " dtype=bf16 mode=deterministic"}) {
    expect_pass(with_shader(
        gemm + " batch=2 trans_a lda=40 offset_b=3 ldc=50 alpha=2 beta=-1 bias activation=relu" +
        options));
    expect_pass(with_shader(
        "conv batch=2 in_channels=4 out_channels=6 groups=2 height=9 width=10 kernel_h=3 "
        "kernel_w=2 stride_h=2 dilation_w=2 pad_top=2 pad_right=1 bias residual" +
        options));
  }
}

TEST_F(Shaders, AnEpilogueMayBeCompiledIn) {
  const std::pair<std::string, std::string> always_relu{"p.activation == RELU && ", ""};
  for (const std::string options : {"", " mode=deterministic", " verify=sampled"}) {
    expect_pass(with_shader(gemm + " alpha=-2 bias activation=relu" + options, {always_relu}));
  }
  expect_pass(with_shader(conv + " activation=relu", {always_relu}));
  expect_pass(with_shader(deep + " alpha=3 beta=0.5 activation=tanh",
                          {{relu, "value = tanh(clamp(value, -20, 20));"},
                           {"p.alpha * sum", "3 * sum"},
                           {"p.beta * c[at]", "0.5 * c[at]"}}));
  EXPECT_THAT(runner().run(with_shader(gemm, {always_relu})).verification->patterns,
              ElementsAre("wrong-activation"));
}

TEST_F(Shaders, ACompiledInActivationHidesNoOtherFault) {
  const std::pair<std::string, std::string> always_tanh{relu,
                                                        "value = tanh(clamp(value, -20, 20));"};
  const std::string words = deep + " activation=tanh";
  for (const auto& fault :
       Edits{{product, narrowed("0xffffe000")}, {all_terms, "k + 1 < p.k &&"}}) {
    EXPECT_EQ(runner().run(with_shader(words, {always_tanh, fault})).status, Status::failed)
        << fault.second;
  }
}

TEST_F(Shaders, AnOutputThatWouldOverflowIsPutBackBetweenSamples) {
  const Result result = expect_pass(with_shader("gemm m=4 n=4 k=4 beta=4 iterations=30"));
  EXPECT_LE(result.timing->calls_per_sample, 10);
  // It would fail if the timed calls had left Inf behind.
  expect_pass(with_shader("gemm m=4 n=4 k=4 beta=4 iterations=100",
                          {{store, "c[at] = value; if (isinf(value)) c[20] = 0;"}}));
}

TEST_F(Shaders, AWriteToAnInputIsCaught) {
  const Result result = runner().run(with_shader(
      gemm + " lda=72", {{"readonly buffer A", "buffer A"}, {store, store + " a[71] = 0;"}}));
  EXPECT_THAT(result.verification->patterns, ElementsAre("out-of-bounds"));
  EXPECT_THAT(result.message,
              HasSubstr("1 stray write to a, the first at offset 71, in its padding"));
}

TEST_F(Shaders, AnOutputThatDependsOnEarlierRunsIsCaught) {
  // The race is staged, so that it shows on every device: a counter lives in A's padding.
  const Result result = runner().run(with_shader(
      gemm + " lda=72 repeat=9",
      {{"readonly buffer A", "buffer A"},
       {store,
        "if (row == 7 && column == 2) { uint runs = floatBitsToUint(a[71]) - 0xffa5a5a5u;"
        "a[71] = uintBitsToFloat(0xffa5a5a6u + runs); value += runs % 3; }" +
            store}}));
  EXPECT_EQ(result.status, Status::failed);
  EXPECT_THAT(result.verification->patterns, testing::Contains("differs-between-runs"));
  EXPECT_FALSE(result.verification->repeatable);
  EXPECT_THAT(
      result.message,
      HasSubstr("9 runs gave 3 distinct outputs, which differ in 1 element within c[7, 2]"));
}

TEST_F(Shaders, AWorkgroupCanDeclareALargerTile) {
  const Edits two_columns{
      {"void main() {\n  uint column = gl_GlobalInvocationID.x;", "void one(uint column) {"},
      {store + "\n}",
       store +
           "}\nlayout(constant_id = 100) const uint TILE_COLUMNS = 16;\n"
           "void main() { uint first = gl_WorkGroupID.x * TILE_COLUMNS + gl_LocalInvocationID.x;"
           "if (gl_NumWorkGroups.x == 3) { one(first); one(first + 8); } }"}};
  expect_pass(with_shader(gemm, two_columns));
}

TEST_F(Shaders, ShrinkingKeepsTheFailure) {
  const Result result =
      runner().run(with_shader("gemm m=37 n=45 k=70 batch=2 bias trans_a shrink",
                               {{store, "c[at] = column == 17 ? value + 1 : value;"}}));
  EXPECT_THAT(result.verification->shrunk_command.value_or(""),
              HasSubstr("gemm --m 1 --n 18 --k 1 --"));
  EXPECT_THAT(result.verification->shrunk_command.value_or(""), testing::Not(HasSubstr("--bias")));
}

TEST_F(Shaders, TheErrorMapIsRedWhereTheOutputIsWrong) {
  Case the_case = with_shader("gemm m=32 n=64 k=8",
                              {{store, "c[at] = row < 8 && column >= 48 ? value + 1 : value;"}});
  the_case.error_map = folder.path("map.png");
  runner().run(the_case);
  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_TRUE(png_image_begin_read_from_file(&image, the_case.error_map.c_str()));
  image.format = PNG_FORMAT_RGB;
  std::vector<std::uint8_t> pixels(PNG_IMAGE_SIZE(image));
  ASSERT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  ASSERT_EQ(image.width, 2 * image.height);
  for (std::uint32_t i = 0; i < image.width * image.height; ++i) {
    const bool wrong = i / image.width < image.height / 4 && i % image.width >= image.width * 3 / 4;
    ASSERT_EQ(pixels[3 * i + 1] < 128, wrong) << i;
  }
}

TEST_F(Shaders, AFileThatCannotServeIsRefusedWithItsCause) {
  const auto expect_refusal = [](const Case& the_case, const std::string& cause) {
    EXPECT_THAT([&] { check_files(the_case); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  expect_refusal(with_shader(gemm, {{"#if defined", "nonsense\n#if defined"}}), "my shader.comp:");
  expect_refusal(with_shader(gemm, {{"binding = 3", "binding = 4"}}), "binding 4");
  expect_refusal(with_shader(gemm, {{"binding = 3", "set = 1, binding = 3"}}), "set 1");
  Case the_case = parse_case(gemm);
  the_case.shader = folder.write("text.spv", "#version 460 and no more than that");
  expect_refusal(the_case, "not a SPIR-V module");
  the_case.shader =
      folder.write("cut.spv", std::string("\x03\x02\x23\x07") + std::string(20, '\x01'));
  expect_refusal(the_case, "cut short");
}

TEST_F(Shaders, AGridBeyondTheDevicesLimitIsRefusedByName) {
  const Result result = runner().run(with_shader("gemm m=1 n=1 k=1 batch=70000"));
  EXPECT_EQ(result.status, Status::unsupported);
  EXPECT_THAT(result.message, HasSubstr("maxComputeWorkGroupCount"));
}

}  // namespace
}  // namespace onegpu::app::test
