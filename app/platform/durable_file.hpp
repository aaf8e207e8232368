// An existing file that is changed in place, and whose changes can be made to outlast a crash.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace onegpu::app {

/// All but sync() throw std::system_error.
class DurableFile {
 public:
  explicit DurableFile(const std::string& path);
  DurableFile(const DurableFile&) = delete;
  DurableFile& operator=(const DurableFile&) = delete;
  ~DurableFile();

  void write_at(std::uint64_t offset, std::string_view bytes) const;
  void truncate(std::uint64_t size) const;
  /// Waits for the disk.
  void sync() const;

 private:
  int file_;
};

/// Waits until the disk has the names in the folder, on a system that can promise that.
void sync_folder(const std::string& path);

}  // namespace onegpu::app
