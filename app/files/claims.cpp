#include "files/claims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <system_error>
#include <thread>

#include "files/files.hpp"
#include "model/case.hpp"
#include "platform/paths.hpp"

namespace onegpu::app {
namespace {

namespace fs = std::filesystem;

/// Each takes a descriptor. Two runs of a suite that writes more files meet at its first ones.
constexpr std::size_t most_locks = 256;

fs::path resolved(const fs::path& path) {
  std::error_code error;
  fs::path file = real_path(fs::current_path() / path, error);
  // In absent/../link, the first round stops short of the link.
  if (!error) file = real_path(file, error);
  return case_folded(error ? (fs::current_path() / path).lexically_normal() : file);
}

bool is_beneath(const fs::path& folder, const fs::path& file) {
  const fs::path way = file.lexically_relative(resolved(folder));
  return !way.empty() && *way.begin() != "..";
}

void check_old_content(const Claim& claim, const fs::path& file) {
  const auto refuse = [&](std::string_view what) {
    throw InputError(fmt::format("{} would replace {}, which {}; remove it or choose another name",
                                 claim.flag, claim.path, what));
  };
  std::error_code absent;
  if (!fs::exists(file, absent) || fs::is_empty(file, absent)) return;
  if (!is_of_kind(file.string(), claim.kind)) refuse(fmt::format("is not {}", name(claim.kind)));
  if (claim.is_plan && holds_measurements(file.string(), claim.kind)) {
    refuse("has the results of a run, with a mere list of cases");
  }
}

bool try_lock(FileLock& lock, const Claim& claim) {
  try {
    return lock.try_lock();
  } catch (const std::system_error& error) {
    throw WriteError(fmt::format("cannot write {}: {}", claim.path, error.code().message()));
  }
}

}  // namespace

Claims::Claims(std::span<const std::string> inputs) {
  for (const std::string& input : inputs) add_input(input);
}

void Claims::add_input(const std::string& path) {
  if (!path.empty())
    inputs_.insert(resolved(path == "-" ? std::string(standard_input_file) : path));
}

void Claims::add(const Claim& claim) {
  const bool is_stdout = claim.path == stdout_path;
  if (!is_stdout && !is_replaceable(claim.path)) return;
  const fs::path file = is_stdout ? fs::path(stdout_path) : resolved(claim.path);
  if (inputs_.contains(file)) {
    throw InputError(fmt::format("{} would replace {}, which is an input", claim.flag, claim.path));
  }
  const auto [earlier, is_new] = flags_.emplace(file, claim.flag);
  if (earlier->second != claim.flag) {
    throw InputError(fmt::format("two outputs, {} and {}, go to {}", earlier->second, claim.flag,
                                 is_stdout ? "standard output" : claim.path));
  }
  if (is_stdout || !is_new) return;
  check_writable(claim.path);
  if (locks_.size() < most_locks) lock(claim, file);
  check_old_content(claim, file);
}

void Claims::lock(const Claim& claim, const fs::path& file) {
  using Clock = std::chrono::steady_clock;
  const Clock::time_point deadline = Clock::now() + claim.patience;
  for (FileLock& lock = locks_.emplace_back(file); !try_lock(lock, claim);) {
    if (Clock::now() >= deadline) {
      throw InputError(
          fmt::format("another run is writing {}; wait for it, or give {} another name", claim.path,
                      claim.flag));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void require_beneath(const fs::path& suite_folder, const std::string& path) {
  const fs::path file = resolved(path);
  if (file == null_file) return;
  // The folder of a suite that comes as /dev/stdin is full of devices.
  std::error_code absent;
  const bool is_device = fs::is_block_file(file, absent) || fs::is_character_file(file, absent);
  if (!is_device && (is_beneath(suite_folder, file) || is_beneath(".", file))) return;
  throw InputError(
      fmt::format("a suite may write only beneath its own folder or the current one, and not to {}",
                  file.string()));
}

void refuse_link(const std::string& path) {
  if (is_link(path)) {
    throw InputError(fmt::format("{} is a link, which is not written through; remove it", path));
  }
}

}  // namespace onegpu::app
