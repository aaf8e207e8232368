#include "platform/temporary_folder.hpp"

#include <string>
#include <system_error>

#include "platform/file_request.hpp"

namespace onegpu::app {

TemporaryFolder::TemporaryFolder() {
  const std::string pattern =
      (absolute(std::filesystem::temp_directory_path()) / "onegpu-XXXXXX").string();
  FileRequest request;
  if (request.attempt(uv_fs_mkdtemp, pattern.c_str()) < 0) {
    throw std::system_error(request.error(), "cannot make the folder " + pattern);
  }
  path_ = request.path;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace onegpu::app
