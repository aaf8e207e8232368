// Other processes, the messages to a worker, and the journal of a run.
#include <gmock/gmock.h>

#include <csignal>
#include <string>

#include "files/files.hpp"
#include "model/describe.hpp"
#include "report/journal.hpp"
#include "report/json.hpp"
#include "support/cases.hpp"
#include "support/random_problems.hpp"
#include "support/variable.hpp"
#include "worker/isolated_runner.hpp"
#include "worker/messages.hpp"

namespace onegpu::app::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

Subprocess shell(const std::string& script) {
  return {"sh", {"sh", "-c", script}, Subprocess::Channel::standard_streams};
}

std::string line_of(Subprocess& process, Subprocess::Seconds patience = 60s) {
  return process.read_line(patience, [] {});
}

auto fails_with(const std::string& words) {
  return testing::ThrowsMessage<ProcessFailure>(HasSubstr(words));
}

TEST(AnotherProcess, IsReadByLinesUpToItsEnd) {
  Subprocess process = shell(R"(read word; printf '%s\ntwo\nhalf' "$word"; exit 7)");
  process.send("one\n");
  EXPECT_EQ(line_of(process), "one");
  EXPECT_EQ(line_of(process), "two");
  EXPECT_THAT([&] { line_of(process); }, fails_with("exited with status 7"));
  process.send("to nobody\n");
}

TEST(AnotherProcess, ThatCrashesIsNoticedThoughItsChildHoldsTheSocket) {
  Subprocess process = shell("sleep 600 & kill -ABRT $$");
  EXPECT_THAT([&] { line_of(process); }, fails_with("was killed by SIGABRT"));
}

TEST(AnotherProcess, ThatIsSilentIsEnded) {
  Subprocess process = shell("echo $$; exec sleep 600");
  const int id = std::stoi(line_of(process));
  EXPECT_THAT([&] { line_of(process, 0.1s); }, fails_with("gave no answer in 0.1 s"));
  EXPECT_NE(kill(id, 0), 0);
}

Case after_transport(const Case& the_case) {
  return decode_case(Json::from_cbor(Json::to_cbor(encode(the_case))));
}

TEST(AWorker, GetsTheProblemThatWasGiven) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    for (const auto random_problem : {random_gemm, random_conv, random_filter}) {
      const Case given{.problem = random_problem(seed)};
      EXPECT_EQ(planned_result(after_transport(given)).problem, planned_result(given).problem)
          << rerun_command(given);
    }
  }
}

TEST(AWorker, GetsEveryOptionAndAPathOfAnyBytes) {
  Case given = parse_case(
      "gemm m=2 n=3 k=4 mode=deterministic seed=18446744073709551615 timeout=0.3 "
      "no_matrix_units cache=cold input=a=one.npy input=b=two.npy threshold=110%");
  given.save = "caf\xe9\n.npy";
  given.tags = {"a b", "c"};
  const Case received = after_transport(given);
  EXPECT_EQ(received.save, given.save);
  EXPECT_EQ(to_json(planned_result(received)), to_json(planned_result(given)));
}

TEST(AWorker, ThatTheDriverHoldsUpCostsOneCase) {
  const Variable path("VK_LAYER_PATH", ONEGPU_FAULT_LAYER_DIR);
  const Variable layer("VK_INSTANCE_LAYERS", "VK_LAYER_ONEGPU_faults");
  IsolatedRunner runner({}, {.program = ONEGPU_BENCH, .patience = 4s});
  {
    const Variable fault("ONEGPU_FAULT", "stall:1");
    const Result result = runner.run(parse_case("gemm m=2 n=3 k=4 timeout=0.1"));
    EXPECT_EQ(result.status, Status::error);
    EXPECT_THAT(result.message, HasSubstr("gave no answer in 4.1 s while checking"));
  }
  EXPECT_EQ(runner.run(parse_case("gemm m=2 n=3 k=4")).status, Status::passed);
}

TEST(AJournal, IsAReportAfterEachResultAndSurvivesACutAtAnyByte) {
  const Folder folder;
  const std::string path = folder.path("r.json.partial");
  Report expected{.complete = false, .results = {{.id = "first"}}};
  Journal journal(path, expected);
  std::string before;
  for (const char* id : {"second", "third,\n  {"}) {
    before = read_text(path);
    expected.results.push_back({.id = id});
    journal.add(expected.results.back());
    EXPECT_EQ(read_text(path), to_json(expected));
  }
  const std::string after = read_text(path);
  for (std::size_t cut = before.size(); cut < after.size(); ++cut) {
    const Report torn = read_journal(folder.write("torn", after.substr(0, cut)));
    ASSERT_GE(torn.results.size(), 2) << cut;
    EXPECT_EQ(torn.results[1].id, "second");
  }
}

}  // namespace
}  // namespace onegpu::app::test
