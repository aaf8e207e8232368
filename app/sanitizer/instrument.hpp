// Rewrites a shader so that it checks the index of each access to a buffer or to shared memory, and
// writes those that could race into the log. A stray access goes to a harmless place.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "onegpu/shader.hpp"
#include "sanitizer/log.hpp"

namespace onegpu::app::sanitizer {

/// What the instrumented code depends on. Sizes and addresses come through the log.
struct Surroundings {
  std::string source;  ///< The shader's file.
  ShaderOptions options;
  std::vector<bool> written;  ///< For each buffer.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t>
      buffers;                    ///< By set and binding.
  std::uint32_t log_binding = 0;  ///< In set 0.
};

struct Instrumented {
  std::vector<std::uint32_t> code;
  std::vector<Site> sites;
  std::set<std::string> not_followed;
  bool sees_all_of_shared_memory = true;
  bool fences_buffers = false;  ///< With atomics, that can order the accesses of two workgroups.
  bool reverses_subgroups = false;
};

/// Nothing is instrumented if `code` is empty; `not_followed` then says why.
Instrumented instrument(std::span<const std::uint32_t> code, const Surroundings& surroundings);

}  // namespace onegpu::app::sanitizer
