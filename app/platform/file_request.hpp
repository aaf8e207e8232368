// Calls of libuv's functions for files, which finish before they return.
#pragma once

#include <uv.h>

#include <string_view>
#include <system_error>

namespace onegpu::app {

/// It holds what one call gives back.
struct FileRequest : uv_fs_t {
  FileRequest() : uv_fs_t{} {}
  FileRequest(const FileRequest&) = delete;
  FileRequest& operator=(const FileRequest&) = delete;
  ~FileRequest() { uv_fs_req_cleanup(this); }

  /// Negative for a failure.
  template <typename Function, typename... Arguments>
  int attempt(Function function, Arguments... arguments) {
    return function(/*loop=*/nullptr, this, arguments..., /*callback=*/nullptr);
  }

  /// Throws std::system_error.
  template <typename Function, typename... Arguments>
  int call(Function function, Arguments... arguments) {
    const int outcome = attempt(function, arguments...);
    if (outcome < 0) throw std::system_error(error());
    return outcome;
  }

  [[nodiscard]] std::error_code error() const {
    return {uv_fs_get_system_error(this), std::system_category()};
  }
};

/// For writing, which leaves the bytes as they are.
inline uv_buf_t buffer_of(std::string_view bytes) {
  return uv_buf_init(const_cast<char*>(bytes.data()), static_cast<unsigned>(bytes.size()));
}

}  // namespace onegpu::app
