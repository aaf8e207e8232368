// Tells other processes that this one is going to write a file.
#pragma once

#include <cstdint>
#include <filesystem>

namespace onegpu::app {

/// The lock is on a hidden file beside the target, since that is replaced when it is written. The
/// system frees it however the process ends.
class FileLock {
 public:
  /// Takes no lock yet.
  explicit FileLock(const std::filesystem::path& target);
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// False if another holds it; true also on a file system that has no locks.
  /// Throws std::system_error.
  bool try_lock();

 private:
  std::filesystem::path path_;
  std::intptr_t file_ = -1;  ///< A descriptor, or a handle.
};

}  // namespace onegpu::app
