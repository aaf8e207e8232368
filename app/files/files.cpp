#include "files/files.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <system_error>

#include "model/case.hpp"
#include "platform/durable_file.hpp"
#include "platform/host.hpp"
#include "platform/paths.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

void throw_if(const std::error_code& error, const std::string& path) {
  if (error) throw WriteError("cannot write " + path + ": " + error.message());
}

std::error_code append(const fs::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary | std::ios::app);
  file << content;
  file.close();
  return file ? std::error_code() : last_error();
}

/// A pipe or a device is written to, never replaced. Nor is a file that the caller has opened.
bool is_stream(const std::string& path) {
  std::error_code absent;
  return fs::is_other(path, absent) || names_open_file(path);
}

/// A file beside its target, removed unless it takes the target's place.
class Draft {
 public:
  explicit Draft(std::string path) : path_(std::move(path)) {
    std::error_code error;
    target_ = real_path(path_, error);  // A link stays, and its target is replaced.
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

  void write(std::string_view content) const { throw_if(append(draft_, content), path_); }

  void publish() const {
    std::error_code error;
    const fs::file_status old = fs::status(target_, error);
    if (fs::exists(old)) fs::permissions(draft_, old.permissions(), error);
    fs::rename(draft_, target_, error);
    throw_if(error, path_);
  }

  void publish_durably() const {
    try {
      DurableFile(draft_.string()).sync();
    } catch (const std::system_error& error) {
      throw_if(error.code(), path_);
    }
    publish();
    sync_folder(target_.parent_path().string());
  }

 private:
  std::string path_;
  fs::path target_, draft_;
};

std::string read_limited(const std::string& path, bool allow_zeros) {
  const auto refuse = [&](const std::string& cause) {
    throw InputError("cannot read " + path + ": " + cause);
  };
  const std::string too_large =
      "it is larger than the limit of " + std::to_string(read_limit >> 30) + " GiB a file";
  std::ifstream file(path, std::ios::binary);
  file.peek();  // A folder opens, and fails only when it is read.
  if (file.fail()) refuse(last_error().message());
  std::string text;
  std::error_code no_size;
  if (const std::uintmax_t size = fs::file_size(path, no_size); !no_size) {
    if (size > read_limit) refuse(too_large);
    text.reserve(size);
  }
  std::array<char, 1 << 16> buffer{};
  while (file.read(buffer.data(), buffer.size()) || file.gcount() > 0) {
    const std::string_view block(buffer.data(), static_cast<std::size_t>(file.gcount()));
    if (!allow_zeros && block.find('\0') != std::string_view::npos) {
      refuse("it has zero bytes, so it is not a report, which is JSON in UTF-8");
    }
    if (text.size() + block.size() > read_limit) refuse(too_large);
    text += block;
  }
  if (file.bad()) refuse(last_error().message());
  return text;
}

}  // namespace

void check_writable(const std::string& path) {
  if (path != stdout_path && !is_stream(path)) Draft(path).write("\n");
}

void replace_file(const std::string& path, std::string_view content) {
  if (path == stdout_path) {
    const bool written = std::fwrite(content.data(), 1, content.size(), stdout) == content.size();
    if (std::fflush(stdout) != 0 || !written) throw_if(last_error(), "standard output");
  } else if (is_stream(path)) {
    throw_if(append(path, content), path);
  } else {
    const Draft draft(path);
    draft.write(content);
    draft.publish();
  }
}

void replace_file_durably(const std::string& path, std::string_view content) {
  const Draft draft(path);
  draft.write(content);
  draft.publish_durably();
}

bool is_replaceable(const std::string& path) {
  return !path.empty() && path != stdout_path && !is_stream(path);
}

bool is_terminal(const std::string& path) {
  if (path == stdout_path) return terminal_columns(stdout).has_value();
  std::error_code absent;
  return fs::is_character_file(path, absent);
}

std::string sibling(const std::string& path, std::string_view suffix) {
  std::error_code unresolved;
  const bool leads_on = is_link(path) && fs::exists(path, unresolved);
  return (leads_on ? real_path(path, unresolved).string() : path) + std::string(suffix);
}

std::optional<std::string> keep_beside(const std::string& path) {
  std::error_code error;
  if (!is_replaceable(path) || !fs::is_regular_file(path, error) || fs::is_empty(path, error)) {
    return std::nullopt;
  }
  for (int number = 1;; ++number) {
    std::string copy =
        sibling(path, number == 1 ? ".previous" : ".previous." + std::to_string(number));
    if (fs::exists(copy, error)) continue;
    if (fs::copy_file(path, copy, error)) return copy;
    if (error == std::errc::file_exists) continue;  // Another run has just taken the name.
    std::error_code absent;
    fs::remove(copy, absent);
    throw_if(error, copy);
  }
}

std::string read_text(const std::string& path) { return read_limited(path, true); }

std::string read_json_text(const std::string& path) { return read_limited(path, false); }

}  // namespace onegpu::app
