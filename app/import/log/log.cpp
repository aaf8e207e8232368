#include "import/log/log.hpp"

#include <fmt/format.h>

#include <deque>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "import/detection.hpp"
#include "import/ggml/lines.hpp"
#include "import/ggml/test_file.hpp"
#include "import/log/commands.hpp"
#include "import/log/log_lines.hpp"
#include "import/miopen.hpp"
#include "import/onednn/verbose.hpp"
#include "import/rocblas/lt_trace.hpp"
#include "import/rocblas/result_table.hpp"
#include "import/rocblas/yaml.hpp"
#include "import/row.hpp"
#include "import/words.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

std::vector<LoggedCall> calls_in(std::string_view line, const Place& place) {
  for (const auto find : {find_onednn_call, find_lt_trace, find_ggml_test, find_ggml_timing,
                          find_ggml_node, find_blas_map, find_bare_miopen_command}) {
    if (auto call = find(line, place)) return {std::move(*call)};
  }
  return find_commands(line, place);
}

/// What is left of a call may well read as another, smaller one.
void refuse_cut_call(const LoggedCall& call, Loader& loader) {
  ImportedRow(call.op, call.text, call.place).refuse(loader, "the line is cut off by NUL bytes");
}

/// In the order of their first appearance.
class DistinctCalls {
 public:
  explicit DistinctCalls(const Loader& loader) : loader_(&loader) {}

  void add(LoggedCall call, std::uint64_t repeats) {
    if (const auto seen = by_text_.find(call.text); seen != by_text_.end()) {
      seen->second->repeats += repeats;
      seen->second->add_times_of(call);
      return;
    }
    text_bytes_ += call.text.size();
    if (text_bytes_ > limits::case_text_bytes) {
      fail_at_limit(call.place, fmt::format("the distinct calls exceed the limit of {} MiB",
                                            limits::case_text_bytes / limits::mebibyte));
    }
    LoggedCall& kept = calls_.emplace_back(std::move(call));
    by_text_.emplace(kept.text, &kept);
    loader_->check_room(calls_.size(), kept.place);
  }

  [[nodiscard]] const std::deque<LoggedCall>& all() const { return calls_; }

 private:
  const Loader* loader_;
  std::deque<LoggedCall> calls_;
  std::unordered_map<std::string_view, LoggedCall*> by_text_;
  std::size_t text_bytes_ = 0;
};

class LogReader {
 public:
  explicit LogReader(Loader& loader)
      : loader_(&loader), calls_(loader), searches_(loader), traces_(loader) {}

  void take(const LogLine& line) {
    if (auto row = tables_.row_in(line.text, line.place)) {
      is_empty_ = false;
      return calls_.add(std::move(*row), 0);  // It is a measurement, and no count of calls.
    }
    std::vector<LoggedCall> calls = calls_in(line.text, line.place);
    is_empty_ &= calls.empty();
    if (calls.empty() && line.text.starts_with("- {")) {
      calls.push_back(blas_map_call(line.text.substr(2), line.place.moved_by(2)));
    }
    if (!calls.empty() && line.is_cut) {
      calls.back().read = refuse_cut_call;
      calls.back().text += "...";
    }
    if (echoes_.is_echo(line.text, calls)) return;
    for (LoggedCall& call : calls) {
      tables_.follow(call);
      mark_if_logged_by_miopen(line.text, call);
      if (is_miopen_search(line.text)) {
        searches_.add(std::move(call), 0);
      } else if (is_hipblaslt_trace(line.text)) {
        traces_.add(std::move(call), 1);
      } else {
        has_convolutions_ |= call.op == "conv";
        has_hipblaslt_calls_ |=
            call.text.starts_with("hipblaslt-bench") ||
            (call.text.starts_with('{') && call.text.find("matmul") != std::string::npos);
        const std::uint64_t repeats = call.repeats;
        calls_.add(std::move(call), repeats);
      }
    }
  }

  /// Whether no line so far is known to be a call.
  [[nodiscard]] bool is_empty() const { return is_empty_; }

  void finish() const {
    const auto read = [&](const DistinctCalls& calls) {
      double whole_us = 0;
      for (const LoggedCall& call : calls.all()) whole_us += call.is_profiled ? call.total_us : 0;
      for (LoggedCall call : calls.all()) {
        if (call.is_profiled) call.whole_us = whole_us;
        call.read(call, *loader_);
      }
    };
    read(calls_);
    // People also keep the searches alone, since those list each problem once.
    if (!has_convolutions_) read(searches_);
    // hipBLASLt may log one call in several forms.
    if (!has_hipblaslt_calls_) read(traces_);
  }

 private:
  Loader* loader_;
  DistinctCalls calls_, searches_, traces_;
  ResultTables tables_;
  MiopenEchoes echoes_;
  bool is_empty_ = true, has_convolutions_ = false, has_hipblaslt_calls_ = false;
};

}  // namespace

bool has_call(const Source& source) {
  bool found = false;
  for_each_line(source, [&](std::string_view raw, const Place& place) {
    const std::string line = plain_line(raw);
    found = is_result_header(line) || !calls_in(line, place).empty();
    return !found;
  });
  return found;
}

void read_log(InputFile& file, Loader& loader) {
  constexpr std::uint64_t most_bytes_before_a_call = 1024 * limits::mebibyte;
  LogReader reader(loader);
  for_each_log_line(file, [&](const LogLine& line) {
    if (!line.text.empty()) reader.take(line);
    if (file.bytes_taken() > most_bytes_before_a_call && reader.is_empty()) refuse_kind_of(file);
  });
  if (reader.is_empty()) refuse_kind_of(file);
  reader.finish();
}

}  // namespace onegpu::app
