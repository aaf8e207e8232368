#include "import/log/log_lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "import/words.hpp"
#include "model/text.hpp"
#include "suite/limits.hpp"

namespace onegpu::app {
namespace {

class LineSplitter {
 public:
  LineSplitter(const Source& source, const std::function<void(const LogLine&)>& visit)
      : visit_(&visit), place_{&source} {}

  void feed(std::string_view block) {
    while (!block.empty()) {
      const auto* end =
          std::ranges::find_if(block, [](char c) { return c == '\n' || c == '\r' || c == '\0'; });
      const auto length = static_cast<std::size_t>(end - block.begin());
      line_ += block.substr(0, length);
      count(length + 1);
      if (length > 0) after_return_ = false;
      if (end == block.end()) return;
      end_line(*end);
      block.remove_prefix(length + 1);
    }
  }

  void finish() {
    end_line('\n');
    if (!joined_.empty()) deliver(false);
  }

 private:
  void count(std::size_t bytes) {
    line_bytes_ += bytes;
    if (line_bytes_ + joined_.size() <= limits::file_bytes) return;
    fail(place_, fmt::format("this line is longer than the limit of {} MiB",
                             limits::file_bytes / limits::mebibyte));
  }

  void end_line(char end) {
    const bool ends_crlf = end == '\n' && after_return_;
    after_return_ = end == '\r';
    if (ends_crlf || (end == '\0' && line_.empty())) return;
    const std::string plain = plain_line(line_);
    const std::string_view text = trim(plain);
    if (joined_.empty())
      start_ = place_.moved_by(static_cast<std::size_t>(text.data() - plain.data()));
    if (!text.starts_with('#')) joined_ += joined_.empty() ? text : plain;
    const bool goes_on = text.starts_with('#') ? !joined_.empty() : text.ends_with('\\');
    if (goes_on && end != '\0') {
      joined_ += '\n';
    } else {
      deliver(end == '\0');
    }
    line_.clear();
    if (end == '\0') return;
    line_bytes_ = 0;
    ++place_.line;
  }

  void deliver(bool is_cut) {
    (*visit_)({trim(joined_), start_, is_cut});
    joined_.clear();
  }

  const std::function<void(const LogLine&)>* visit_;
  Place place_, start_;
  std::string line_;    ///< So far.
  std::string joined_;  ///< The lines that it continues, from start_ on.
  std::size_t line_bytes_ = 0;
  bool after_return_ = false;
};

}  // namespace

void for_each_log_line(InputFile& file, const std::function<void(const LogLine&)>& visit) {
  LineSplitter splitter(file.source(), visit);
  for (auto block = file.take_block(); !block.empty(); block = file.take_block()) {
    splitter.feed(block);
  }
  splitter.finish();
}

}  // namespace onegpu::app
