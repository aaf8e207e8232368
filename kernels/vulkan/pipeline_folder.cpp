#include "vulkan/pipeline_folder.hpp"

#include <fstream>
#include <functional>
#include <map>
#include <random>
#include <sstream>

namespace onegpu::vk {
namespace {

namespace fs = std::filesystem;

constexpr const char* extension = ".pipeline";

std::string hash_of(std::string_view bytes) {
  return std::to_string(std::hash<std::string_view>()(bytes));
}

/// A file's first line. The data follows it.
std::string heading_of(std::string_view identity, std::string_view data) {
  return hash_of(identity) + " " + std::to_string(data.size()) + " " + hash_of(data) + "\n";
}

}  // namespace

fs::path PipelineFolder::file_of(std::string_view identity) const {
  return folder_ / (hash_of(identity) + extension);
}

std::string PipelineFolder::load(std::string_view identity) const {
  std::ostringstream read;
  read << std::ifstream(file_of(identity), std::ios::binary).rdbuf();
  const std::string content = read.str();
  const std::string data = content.substr(content.find('\n') + 1);
  return content == heading_of(identity, data) + data ? data : "";
}

void PipelineFolder::save(std::string_view identity, std::string_view data) {
  std::error_code error;
  fs::create_directories(folder_, error);
  std::call_once(trimmed_, [this] { trim(); });
  const fs::path draft = folder_ / ("draft-" + std::to_string(std::random_device()()) + extension);
  std::ofstream file(draft, std::ios::binary);
  file << heading_of(identity, data) << data;
  file.close();
  if (file) fs::rename(draft, file_of(identity), error);
  fs::remove(draft, error);
}

void PipelineFolder::trim() const {
  std::error_code error;
  std::multimap<fs::file_time_type, fs::path, std::greater<>> newest_first;
  for (fs::directory_iterator entry(folder_, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    if (entry->path().extension() != extension) continue;
    newest_first.emplace(entry->last_write_time(error), entry->path());
  }
  std::uint64_t kept = 0;
  for (const auto& [time, path] : newest_first) {
    if (const std::uint64_t bytes = fs::file_size(path, error); !error) kept += bytes;
    if (kept > most_bytes_) fs::remove(path, error);
  }
}

}  // namespace onegpu::vk
