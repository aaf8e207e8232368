#include "platform/file_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace onegpu::app {
namespace {

bool is_still_at(int file, const std::filesystem::path& path) {
  struct stat opened {};
  struct stat named {};
  return fstat(file, &opened) == 0 && stat(path.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

FileLock::~FileLock() {
  if (file_ < 0) return;
  unlink(path_.c_str());
  close(static_cast<int>(file_));
}

bool FileLock::try_lock() {
  for (;;) {
    const int file = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file < 0) throw std::system_error(errno, std::generic_category());
    const bool is_taken = flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // The last holder may have removed the file since it was opened here.
    if (!is_taken && is_still_at(file, path_)) {
      file_ = file;
      return true;
    }
    close(file);
    if (is_taken) return false;
  }
}

}  // namespace onegpu::app
