#include "report/junit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <pugixml.hpp>
#include <sstream>

#include "report/formats.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"

namespace onegpu::app {
namespace {

/// XML has no way to write a control character, so those are spelled out.
void set_text(pugi::xml_node element, const char* attribute, std::string_view text) {
  element.append_attribute(attribute) = printable(text).c_str();
}

void add_test(pugi::xml_node suite, const JunitTest& test) {
  constexpr std::array outcome_elements{"", "failure", "error", "skipped"};
  pugi::xml_node element = suite.append_child("testcase");
  set_text(element, "classname", test.group);
  set_text(element, "name", test.name);
  set_text(element, "time", fmt::format("{:.9f}", test.microseconds / 1e6));
  if (test.outcome == JunitOutcome::passed) return;
  const pugi::xml_node outcome =
      element.append_child(outcome_elements.at(static_cast<std::size_t>(test.outcome)));
  set_text(outcome, "message", test.text.substr(0, test.text.find('\n')));
  outcome.text() = printable_lines(test.text, "").c_str();
}

JunitOutcome junit_outcome(Status status) {
  if (status == Status::passed) return JunitOutcome::passed;
  if (status == Status::failed) return JunitOutcome::failure;
  return status == Status::error ? JunitOutcome::error : JunitOutcome::skipped;
}

JunitTest test_of(const Result& result) {
  const std::string text = explanation(result);
  return {.group = result.suite.empty() ? result.op : result.suite,
          .name = result.id,
          .microseconds = has_speed(result) ? result.timing->median_us : 0,
          .outcome = junit_outcome(result.status),
          .text = text.empty() ? std::string(name(result.status)) : text};
}

}  // namespace

JunitSuite junit_suite(const Report& report) {
  JunitSuite suite{
      .properties = {{"device", device_text(report.device)}, {"commit", report.tool.commit}}};
  for (const Result& result : report.results) suite.tests.push_back(test_of(result));
  if (!report.complete) {
    suite.tests.push_back(
        {"run", "complete", 0, JunitOutcome::error, "The run ended before its last case."});
  }
  for (const std::string& line : guests_that_never_ran(report.results)) {
    suite.tests.push_back({"run", line.substr(0, line.rfind(':')), 0, JunitOutcome::error, line});
  }
  for (const std::string& caveat : caveats(report)) suite.properties.emplace_back("note", caveat);
  for (const auto& [key, value] : report.tags) suite.properties.emplace_back("tag:" + key, value);
  return suite;
}

std::string to_xml(const JunitSuite& suite) {
  const auto count = [&](JunitOutcome outcome) {
    return std::ranges::count(suite.tests, outcome, &JunitTest::outcome);
  };
  pugi::xml_document document;
  const pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  set_text(declaration, "version", "1.0");
  set_text(declaration, "encoding", "UTF-8");
  pugi::xml_node outer = document.append_child("testsuites");
  pugi::xml_node inner = outer.append_child("testsuite");
  for (pugi::xml_node element : {outer, inner}) {
    set_text(element, "name", "onegpu-bench");
    element.append_attribute("tests") = suite.tests.size();
    element.append_attribute("failures") = count(JunitOutcome::failure);
    element.append_attribute("errors") = count(JunitOutcome::error);
  }
  inner.append_attribute("skipped") = count(JunitOutcome::skipped);

  pugi::xml_node properties = inner.append_child("properties");
  for (const auto& [key, value] : suite.properties) {
    const pugi::xml_node property = properties.append_child("property");
    set_text(property, "name", key);
    set_text(property, "value", value);
  }
  for (const JunitTest& test : suite.tests) add_test(inner, test);

  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

std::string to_junit(const Report& report) { return to_xml(junit_suite(report)); }

}  // namespace onegpu::app
