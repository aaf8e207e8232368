// Keeps what a driver has compiled on disk, in a file for each pipeline. A driver may crash on
// damaged data, so each file has a checksum. A file is never changed in place, so any number of
// threads and programs may share the folder. One that cannot be read or written costs only time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace onegpu::vk {

class PipelineFolder {
 public:
  explicit PipelineFolder(std::filesystem::path folder, std::uint64_t most_bytes = 256 << 20)
      : folder_(std::move(folder)), most_bytes_(most_bytes) {}

  /// Exactly what was saved under `identity`; else empty.
  [[nodiscard]] std::string load(std::string_view identity) const;
  /// The first call also removes the oldest files beyond the limit.
  void save(std::string_view identity, std::string_view data);

 private:
  [[nodiscard]] std::filesystem::path file_of(std::string_view identity) const;
  void trim() const;

  std::filesystem::path folder_;
  std::uint64_t most_bytes_;
  std::once_flag trimmed_;
};

}  // namespace onegpu::vk
