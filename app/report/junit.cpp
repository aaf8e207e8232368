#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "report/formats.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

struct TestCase {
  std::string group, name;
  double microseconds = 0;
  std::string outcome;  ///< The element failure, error or skipped; empty for a pass.
  std::string text;
};

using Properties = std::vector<std::pair<std::string, std::string>>;

std::string attribute(std::string_view text) { return xml_text(printable(text)); }

std::string to_xml(const TestCase& test) {
  const std::string start =
      fmt::format(R"(    <testcase classname="{}" name="{}" time="{:.9f}")", attribute(test.group),
                  attribute(test.name), test.microseconds / 1e6);
  if (test.outcome.empty()) return start + "/>\n";
  return fmt::format("{0}>\n      <{1} message=\"{2}\">{3}</{1}>\n    </testcase>\n", start,
                     test.outcome, attribute(test.text.substr(0, test.text.find('\n'))),
                     xml_text(printable_lines(test.text, "")));
}

std::string to_xml(const std::vector<TestCase>& tests, const Properties& properties) {
  const auto count = [&](std::string_view outcome) {
    return std::ranges::count(tests, outcome, &TestCase::outcome);
  };
  std::string out =
      fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites {0}>
  <testsuite {0} skipped="{1}">
    <properties>
)",
                  fmt::format(R"(name="onegpu-bench" tests="{}" failures="{}" errors="{}")",
                              tests.size(), count("failure"), count("error")),
                  count("skipped"));
  for (const auto& [key, value] : properties) {
    out += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", attribute(key),
                       attribute(value));
  }
  out += "    </properties>\n";
  for (const TestCase& test : tests) out += to_xml(test);
  return out + "  </testsuite>\n</testsuites>\n";
}

TestCase test_of(const Result& result) {
  TestCase test{.group = result.suite.empty() ? result.op : result.suite,
                .name = result.id,
                .microseconds = has_speed(result) ? result.timing->median_us : 0,
                .text = result.message.empty() && !is_failure(result)
                            ? std::string(name(result.status))
                            : explanation(result)};
  if (result.status == Status::failed) {
    test.outcome = "failure";
  } else if (result.status == Status::error) {
    test.outcome = "error";
  } else if (result.status != Status::passed) {
    test.outcome = "skipped";
  }
  return test;
}

TestCase test_of(const ComparedCase& row) {
  TestCase test{.group = "gate",
                .name = row.id,
                .microseconds = row.new_us.value_or(0),
                .text = fmt::format("{}: {}", name(row.verdict), row.detail)};
  if (row.fails) {
    test.outcome = "failure";
  } else if (row.verdict > Verdict::slower) {
    test.outcome = "skipped";
  }
  return test;
}

}  // namespace

std::string to_junit(const Report& report, const Comparison* comparison) {
  std::vector<TestCase> tests;
  std::unordered_map<std::string_view, std::size_t> index_of;
  for (const Result& result : report.results) {
    index_of[result.id] = tests.size();
    tests.push_back(test_of(result));
  }
  const Comparison none;
  for (const ComparedCase& row : (comparison != nullptr ? *comparison : none).cases) {
    if (!row.fails || row.verdict == Verdict::new_failure) continue;
    const auto found = index_of.find(row.id);
    TestCase verdict = test_of(row);
    if (found == index_of.end()) {
      tests.push_back(std::move(verdict));
    } else {
      verdict.group = tests[found->second].group;
      tests[found->second] = std::move(verdict);
    }
  }
  if (!report.complete) {
    tests.push_back({"run", "complete", 0, "error", "The run ended before its last case."});
  }
  Properties properties{{"device", device_text(report.device)}, {"commit", report.tool.commit}};
  for (const std::string& caveat : caveats(report)) properties.emplace_back("note", caveat);
  for (const auto& [key, value] : report.tags) properties.emplace_back("tag:" + key, value);
  return to_xml(tests, properties);
}

std::string to_junit(const Comparison& comparison) {
  std::vector<TestCase> tests;
  for (const ComparedCase& row : comparison.cases) tests.push_back(test_of(row));
  Properties properties{{"base", comparison.base}, {"new", comparison.next}};
  for (const std::string& note : comparison.notes) properties.emplace_back("note", note);
  return to_xml(tests, properties);
}

}  // namespace onegpu::app
