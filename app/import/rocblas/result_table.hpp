// The tables that rocblas-bench and hipblaslt-bench print: a header, then a row for each problem.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "import/log/logged_call.hpp"

namespace onegpu::app {

bool is_result_header(std::string_view line);

/// Is shown each line of a log in turn.
class ResultTables {
 public:
  /// Nothing for a row that only repeats the command before it, which says more than the row.
  std::optional<LoggedCall> row_in(std::string_view line, const Place& place);
  /// Notes a call that the log has between its tables.
  void follow(const LoggedCall& call);

 private:
  std::string header_;
  std::string last_command_;
};

}  // namespace onegpu::app
