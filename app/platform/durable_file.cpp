#include "platform/durable_file.hpp"

#include "platform/file_request.hpp"

namespace onegpu::app {

DurableFile::DurableFile(const std::string& path)
    : file_(FileRequest().call(uv_fs_open, path.c_str(), UV_FS_O_WRONLY, 0)) {}

DurableFile::~DurableFile() { FileRequest().attempt(uv_fs_close, file_); }

void DurableFile::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const uv_buf_t buffer = buffer_of(bytes);
    const int count = FileRequest().call(uv_fs_write, file_, &buffer, 1, offset);
    offset += count;
    bytes.remove_prefix(count);
  }
}

void DurableFile::truncate(std::uint64_t size) const {
  FileRequest().call(uv_fs_ftruncate, file_, size);
}

void DurableFile::sync() const { FileRequest().attempt(uv_fs_fsync, file_); }

void sync_folder(const std::string& path) {
  const int folder = FileRequest().attempt(uv_fs_open, path.c_str(), UV_FS_O_RDONLY, 0);
  if (folder < 0) return;
  FileRequest().attempt(uv_fs_fsync, folder);
  FileRequest().attempt(uv_fs_close, folder);
}

}  // namespace onegpu::app
