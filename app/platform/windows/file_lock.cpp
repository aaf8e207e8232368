#include "platform/file_lock.hpp"

#include <windows.h>

#include <bit>
#include <system_error>

namespace onegpu::app {

FileLock::~FileLock() {
  if (file_ >= 0) CloseHandle(std::bit_cast<HANDLE>(file_));
}

bool FileLock::try_lock() {
  constexpr DWORD shared_with_nobody = 0;
  const HANDLE file = CreateFileW(
      path_.c_str(), GENERIC_WRITE, shared_with_nobody, nullptr, OPEN_ALWAYS,
      FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE | FILE_FLAG_OPEN_REPARSE_POINT, nullptr);
  if (file != INVALID_HANDLE_VALUE) {
    file_ = std::bit_cast<std::intptr_t>(file);
    return true;
  }
  const DWORD error = GetLastError();
  // The second comes while the last holder's file is being removed.
  if (error == ERROR_SHARING_VIOLATION || error == ERROR_ACCESS_DENIED) return false;
  throw std::system_error(static_cast<int>(error), std::system_category());
}

}  // namespace onegpu::app
