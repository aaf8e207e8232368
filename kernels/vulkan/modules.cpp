#include "vulkan/modules.hpp"

#include <lzma.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <new>
#include <string>
#include <vector>

#include "onegpu/error.hpp"

namespace onegpu::vk {
namespace {

const PackedModule* find_packed(std::string_view name) {
  const auto modules = packed_modules();
  const auto found = std::ranges::find(modules, name, &PackedModule::name);
  return found == modules.end() ? nullptr : &*found;
}

/// In words, so that SPIR-V is aligned, with at least one zero byte at the end.
std::vector<std::uint32_t> unpack(const PackedModule& module) {
  std::vector<std::uint32_t> words(module.unpacked_bytes / sizeof(std::uint32_t) + 1);
  std::uint64_t memory_limit = UINT64_MAX;
  std::size_t read = 0;
  std::size_t written = 0;
  const lzma_ret status = lzma_stream_buffer_decode(
      &memory_limit, 0, nullptr, reinterpret_cast<const std::uint8_t*>(module.xz.data()), &read,
      module.xz.size(), reinterpret_cast<std::uint8_t*>(words.data()), &written,
      module.unpacked_bytes);
  if (status == LZMA_MEM_ERROR) throw std::bad_alloc();
  if (status != LZMA_OK || written != module.unpacked_bytes) {
    throw Error("the library is damaged: cannot unpack " + std::string(module.name));
  }
  return words;
}

}  // namespace

std::string_view module_bytes(std::string_view name) {
  const PackedModule* module = find_packed(name);
  if (module == nullptr) throw Unsupported("this build has no shader " + std::string(name));
  static std::mutex mutex;
  static std::map<const PackedModule*, std::vector<std::uint32_t>> unpacked;
  const std::scoped_lock lock(mutex);
  std::vector<std::uint32_t>& words = unpacked[module];
  if (words.empty()) words = unpack(*module);
  return {reinterpret_cast<const char*>(words.data()), module->unpacked_bytes};
}

std::span<const std::uint32_t> module_words(std::string_view name) {
  const std::string_view bytes = module_bytes(name);
  return {reinterpret_cast<const std::uint32_t*>(bytes.data()),
          bytes.size() / sizeof(std::uint32_t)};
}

}  // namespace onegpu::vk
