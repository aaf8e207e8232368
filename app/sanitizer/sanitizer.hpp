// Runs compute shaders with their memory accesses checked. docs/diagnosis.md says what it finds.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "onegpu/shader.hpp"
#include "verify/marks.hpp"

namespace onegpu::app::sanitizer {

/// Memory that a shader may reach, by a binding or by its address.
struct WatchedBuffer {
  std::string name;
  BufferSlice slice;
  std::uint64_t bytes = 0, element_bytes = 4;
  bool written = false;
};

/// One dispatch, as Shader takes it.
struct Launch {
  std::string source;  ///< The shader's file.
  std::vector<std::uint32_t> code;
  ShaderOptions options;
  std::vector<ShaderBinding> bindings;
  std::vector<std::uint32_t> push;
  std::array<std::uint64_t, 3> groups{1, 1, 1};
  std::uint64_t invocations = 1;  ///< Of a workgroup.
  double flops = 0;               ///< An estimate, to keep the run short.
  bool is_last = true;            ///< So no later one needs what it writes.
};

struct Report {
  std::vector<Pattern> faults;
  std::set<std::string> not_followed;  ///< Nouns.
  /// An access would go so far astray that it could take the driver down.
  bool may_crash = false;
  /// Workgroups: all, those whose indices were checked, and those whose accesses were traced.
  std::uint64_t workgroups = 0, checked = 0, traced = 0;
  bool trace_has_gap = false;  ///< The log had no room for the middle of a run.
};

class Sanitizer {
 public:
  /// `execute` submits a list and waits for it.
  Sanitizer(const Device& device, std::vector<WatchedBuffer> buffers,
            std::function<void(CommandList)> execute);

  /// Runs it, and adds to the report. It does nothing once that has a fault.
  void run(const Launch& launch);
  [[nodiscard]] const Report& report() const { return report_; }

 private:
  /// Returns whether every workgroup ran.
  bool run_instrumented(const Launch& launch);
  void dispatch(const Launch& launch, std::span<const std::uint32_t> code,
                std::span<const ShaderBinding> bindings) const;

  const Device& device_;
  std::vector<WatchedBuffer> buffers_;
  std::function<void(CommandList)> execute_;
  Report report_;
};

}  // namespace onegpu::app::sanitizer
