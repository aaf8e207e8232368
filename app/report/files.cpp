#include "report/files.hpp"

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "model/case.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

void throw_if(const std::error_code& error, const std::string& path) {
  if (error) throw WriteError("cannot write " + path + ": " + error.message());
}

std::error_code write_whole(const fs::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file << content;
  file.close();
  return file ? std::error_code() : last_error();
}

/// A pipe or a device is written to, never replaced.
bool is_stream(const std::string& path) {
  std::error_code absent;
  return fs::is_other(path, absent);
}

/// A file beside its target, removed unless it takes the target's place.
class Draft {
 public:
  explicit Draft(std::string path) : path_(std::move(path)) {
    std::error_code error;
    target_ = fs::weakly_canonical(path_, error);  // A link stays, and its target is replaced.
    throw_if(error, path_);
    if (fs::is_directory(target_, error) || !target_.has_filename()) {
      throw_if(std::make_error_code(std::errc::is_a_directory), path_);
    }
    draft_ = target_.parent_path() / (".onegpu-" + std::to_string(std::random_device()()));
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    std::error_code gone;
    fs::remove(draft_, gone);
  }

  void write(std::string_view content) const { throw_if(write_whole(draft_, content), path_); }

  void publish() const {
    std::error_code error;
    const fs::file_status old = fs::status(target_, error);
    if (fs::exists(old)) fs::permissions(draft_, old.permissions(), error);
    fs::rename(draft_, target_, error);
    throw_if(error, path_);
  }

 private:
  std::string path_;
  fs::path target_, draft_;
};

}  // namespace

void check_writable(const std::string& path) {
  if (path != stdout_path && !is_stream(path)) Draft(path).write("\n");
}

void replace_file(const std::string& path, std::string_view content) {
  if (path == stdout_path) {
    const bool written = std::fwrite(content.data(), 1, content.size(), stdout) == content.size();
    if (std::fflush(stdout) != 0 || !written) throw_if(last_error(), "standard output");
  } else if (is_stream(path)) {
    throw_if(write_whole(path, content), path);
  } else {
    const Draft draft(path);
    draft.write(content);
    draft.publish();
  }
}

std::string read_text(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  file.peek();  // A folder opens, and fails only when it is read.
  if (file.fail()) throw InputError("cannot read " + path + ": " + last_error().message());
  std::ostringstream text;
  text << file.rdbuf();
  return std::move(text).str();
}

}  // namespace onegpu::app
