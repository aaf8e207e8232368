#include "platform/file_lock.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <string>

namespace onegpu::app {

FileLock::FileLock(const std::filesystem::path& target) {
  const std::string name = target.filename().string();  // It may be too long to take a suffix.
  path_ = target.parent_path() /
          fmt::format(".onegpu-{:016x}.lock", XXH3_64bits(name.data(), name.size()));
}

}  // namespace onegpu::app
