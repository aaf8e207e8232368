#include <gmock/gmock.h>

#include <filesystem>

#include "model/case.hpp"
#include "page/pages.hpp"
#include "report/formats.hpp"
#include "report/json.hpp"
#include "report/outputs.hpp"
#include "report/summary.hpp"
#include "report/table.hpp"
#include "report/text.hpp"
#include "samples.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

Report full_report() {
  Result result = steady("gemm/m=2/fast", 0.1 + 0.2);
  result.name = "größe \"1\"\n";
  result.problem = {{"m", std::uint64_t{1} << 60}, {"alpha", -0.1}, {"bias", true}};
  result.threshold = 0.25;
  result.verification = {.method = "full", .max_error = INFINITY, .digest = "00ff"};
  Report report = report_of({result, {.id = "b", .status = Status::failed, .message = "x\ny"}});
  report.device.peaks = {{"copy_gbps", 12.5}};
  report.tags = {{"host", "n1"}};
  report.shard = Shard{2, 3, 10, "abc"};
  return report;
}

TEST(Json, ReadsBackWhatItWrote) {
  const Report written = full_report();
  const Report read = parse_report(to_json(written), "r.json");
  EXPECT_EQ(to_json(read), to_json(written));
  EXPECT_EQ(read.results[0].problem, written.results[0].problem);
  EXPECT_EQ(read.results[0].timing->median_us, 0.1 + 0.2);
  EXPECT_EQ(read.results[0].verification->max_error, INFINITY);
}

TEST(Json, ADamagedReportIsRefusedOrShownAndNeverCrashes) {
  const std::string whole = to_json(full_report());
  constexpr std::string_view replacements = "0-9\"[]{},:e \xff";
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string text = whole;
    text[random() % text.size()] = replacements[random() % replacements.size()];
    try {
      const std::vector<NamedReport> reports{{"a", parse_report(text, "a")}, {"b", full_report()}};
      EXPECT_THAT(to_terminal(reports[0].report, {}), HasSubstr("2 cases"));
      EXPECT_THAT(to_html(make_overview(reports, {})), HasSubstr("</html>"));
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::StartsWith("a "));
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(Text, FiguresKeepThreeDigits) {
  EXPECT_EQ(figure(0.012345), "0.0123");
  EXPECT_EQ(figure(123456.7), "123457");
  EXPECT_EQ(duration(12.34), "12.3 us");
  EXPECT_EQ(duration(4560), "4.56 ms");
}

TEST(Text, NoFormulaRunsInASpreadsheet) {
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text(" @SUM(A1)"), "' @SUM(A1)");
  EXPECT_EQ(csv_text("-2+3"), "'-2+3");
  EXPECT_EQ(csv_text("-0.5"), "-0.5");
  EXPECT_EQ(csv_text("a;\"b\""), "\"a;\"\"b\"\"\"");
}

TEST(Terminal, IsAlignedAndShowsControlCharactersAsText) {
  const Table table{.columns = {{"name"}, {"empty"}, {"n", Align::right}},
                    .rows = {{{"größe"}, {}, {"1"}}, {{"\x1b[2J"}, {}, {"100", Tone::bad}}}};
  EXPECT_EQ(to_terminal(table, {}), "name       n\ngröße      1\n\\x1b[2J  100\n");
  EXPECT_THAT(to_terminal(table, {.colour = true}), HasSubstr("\x1b[1;31m100\x1b[0m"));
}

TEST(Terminal, ANarrowOneKeepsAColumnThatWarns) {
  Table table{.columns = {{"time", Align::right},
                          {"spread", Align::right, Importance::low},
                          {"check", Align::left, Importance::low}},
              .rows = {{{"1 us"}, {"1%"}, {"full"}}, {{"2 us"}, {"2%"}, {"weak"}}}};
  EXPECT_THAT(to_terminal(table, {.width = 12}), testing::EndsWith("2 us      2%\n"));
  table.rows[1][2].tone = Tone::doubtful;
  EXPECT_THAT(to_terminal(table, {.width = 12}), testing::EndsWith("2 us  weak\n"));
}

TEST(Text, WrappingLosesNothingAndFits) {
  const std::vector<std::string> pieces{"a", "bc", " ", "/", "e\u0301", "行"};
  std::mt19937 random(2);
  for (int round = 0; round < 500; ++round) {
    std::string text;
    for (auto count = random() % 40; count > 0; --count) text += pieces[random() % pieces.size()];
    const std::size_t width = 3 + random() % 20;
    std::string joined;
    for (const std::string& line : wrapped(text, width, " ")) {
      EXPECT_LE(display_width(line), width) << text;
      joined += line;
    }
    std::erase(text, ' ');
    std::erase(joined, ' ');
    EXPECT_EQ(joined, text);
  }
}

TEST(Terminal, AFailedResultGetsNoSpeed) {
  Report report = report_of({steady("a", 123)});
  EXPECT_THAT(to_terminal(report, {}), HasSubstr("123 us"));
  report.results[0].status = Status::failed;
  EXPECT_THAT(to_terminal(report, {}) + to_csv(report) + to_benchmark_json(report),
              Not(HasSubstr("123")));
}

TEST(Summary, AddsUpAModelsLayersForEachMode) {
  Report report = report_of({steady("a", 10), steady("b", 200), steady("c", 7)});
  for (Result& layer : report.results) layer.problem = {{"m", std::uint64_t{2}}};
  report.results[0].count = report.results[2].count = 3;
  report.results[2].mode = Mode::deterministic;
  EXPECT_THAT(summary_lines(report),
              testing::ElementsAre(HasSubstr("fast): 230 us for 4 calls"), "Its costliest layers:",
                                   "  87%, 200 us for 1 call: b", "  13%, 30.0 us for 3 calls: a",
                                   HasSubstr("deterministic): 21.0 us for 3 calls"),
                                   "3 cases: 3 passed, 0 failed"));
}

class Files : public testing::Test {
 protected:
  void SetUp() override { fs::create_directory(folder); }
  void TearDown() override { fs::remove_all(folder); }
  [[nodiscard]] std::string path(const char* name) const { return (folder / name).string(); }

  fs::path folder = fs::temp_directory_path() / ("onegpu" + std::to_string(std::random_device()()));
};

TEST_F(Files, ALinkStaysAndNoDraftIsLeft) {
  replace_file(path("real"), "old");
  fs::create_symlink("real", path("link"));
  check_writable(path("other"));
  replace_file(path("link"), "new");
  EXPECT_TRUE(fs::is_symlink(path("link")));
  EXPECT_EQ(read_text(path("real")), "new");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 2);
}

TEST_F(Files, BadPathsAreRefusedBeforeTheWork) {
  const auto claim = [&](const OutputPaths& paths) {
    Claims claims(std::vector{path("input")});
    claim_outputs(claims, paths);
  };
  EXPECT_THROW(claim({.json = path("absent/r.json")}), WriteError);
  EXPECT_THROW(claim({.json = folder.string()}), WriteError);
  EXPECT_THROW(claim({.json = path("r"), .csv = path("./r")}), InputError);
  EXPECT_THROW(claim({.json = "-", .csv = "-"}), InputError);
  EXPECT_THROW(claim({.json = path("input")}), InputError);
  EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(Files, OneBadPathDoesNotCostTheOthers) {
  EXPECT_THROW(write_outputs(full_report(), {.json = path("absent/r"), .csv = path("r.csv")}),
               WriteError);
  EXPECT_EQ(read_text(path("r.csv")), to_csv(full_report()));
}

TEST(Outputs, AreNumberedForEachDevice) {
  EXPECT_EQ(for_device({.json = "a.b/r.json"}, 2).json, "a.b/r.2.json");
  EXPECT_THROW(for_device({.json = "-"}, 0), InputError);
}

}  // namespace
}  // namespace onegpu::app
