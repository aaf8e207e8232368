// JUnit's XML, which CI systems show as a list of tests.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/report.hpp"

namespace onegpu::app {

enum class JunitOutcome { passed, failure, error, skipped };

struct JunitTest {
  std::string group, name;
  double microseconds = 0;
  JunitOutcome outcome = JunitOutcome::passed;
  std::string text;  ///< Why it did not pass.
};

struct JunitSuite {
  std::vector<JunitTest> tests;
  std::vector<std::pair<std::string, std::string>> properties;
};

/// Its first tests are the report's results, in their order.
JunitSuite junit_suite(const Report& report);

std::string to_xml(const JunitSuite& suite);

}  // namespace onegpu::app
