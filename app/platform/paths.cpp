#include "platform/paths.hpp"

#include <sys/stat.h>

#include "platform/file_request.hpp"

namespace onegpu::app {

bool is_link(const std::string& path) {
  FileRequest request;
  return request.attempt(uv_fs_lstat, path.c_str()) == 0 &&
         (request.statbuf.st_mode & S_IFMT) == S_IFLNK;
}

}  // namespace onegpu::app
