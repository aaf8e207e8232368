#include "report/journal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include "model/case.hpp"
#include "report/files.hpp"
#include "report/json.hpp"

namespace onegpu::app {
namespace {

// As to_json() lays a report out. Each new result is written over the closing, with a new one.
constexpr std::string_view between_results = ",\n  ";
constexpr std::string_view closing = "\n ]\n}\n";

bool write_at(int file, std::uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(file, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0) return false;
    offset += static_cast<std::uint64_t>(count);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return true;
}

std::string last_failure(const std::string& path) {
  return "cannot write " + path + ": " + std::generic_category().message(errno);
}

}  // namespace

std::string journal_path(const std::string& report_path) {
  return sibling(report_path, ".partial");
}

Journal::Journal(std::string path, Report report) : path_(std::move(path)) {
  report.complete = false;
  const std::string text = to_json(report);
  replace_file(path_, text);
  end_of_results_ = text.size() - closing.size();
  file_ = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  if (file_ < 0) throw WriteError(last_failure(path_));
}

Journal::~Journal() { close(file_); }

void Journal::add(const Result& result) {
  const std::string entry = std::string(between_results) + to_json(result);
  if (!write_at(file_, end_of_results_, entry + std::string(closing))) {
    const std::string failure = last_failure(path_);
    if (ftruncate(file_, static_cast<off_t>(end_of_results_)) == 0) {
      write_at(file_, end_of_results_, closing);
    }
    throw WriteError(failure);
  }
  end_of_results_ += entry.size();
  // A GPU that hangs can take the machine with it. A case that never ran is not worth the wait.
  if (result.status != Status::unsupported) fsync(file_);
}

Report read_journal(const std::string& path) {
  std::string text = read_json_text(path);
  try {
    return parse_report(text, path);
  } catch (const InputError&) {
    const std::size_t last_result = text.rfind(between_results);
    if (last_result == std::string::npos) throw;
    return parse_report(text.replace(last_result, std::string::npos, closing), path);
  }
}

}  // namespace onegpu::app
