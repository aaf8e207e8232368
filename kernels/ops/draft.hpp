// A plan in the making, with an estimate of its time by which variants are compared.
#pragma once

#include <cstdint>
#include <string_view>

#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"

namespace onegpu::ops {

/// Shaders index from an address in signed 32 bits.
inline constexpr std::uint64_t max_indexed_bytes = std::uint64_t{1} << 31;

/// Throws Unsupported, naming `what`, if `value` is beyond `limit`.
void require_within(std::string_view what, std::uint64_t value, std::uint64_t limit);

/// `value` as a shader's argument. Throws Unsupported if it does not fit.
std::uint32_t word(std::string_view what, std::uint64_t value);

class Draft {
 public:
  Draft(const Capabilities& device, const KernelOptions& options)
      : device_(&device), options_(&options) {}

  [[nodiscard]] const Capabilities& device() const { return *device_; }
  [[nodiscard]] bool deterministic() const { return options_->mode == Mode::deterministic; }

  /// Scratch that starts on a cache line. Throws Unsupported if there is no room.
  Address allocate(std::uint64_t bytes);
  [[nodiscard]] bool has_room(std::uint64_t bytes) const;
  /// Lets later passes use all scratch again.
  void release_scratch() { scratch_used_ = 0; }

  void add(Dispatch dispatch, double cycles);
  [[nodiscard]] double cycles() const { return cycles_; }
  [[nodiscard]] Plan& plan() { return plan_; }

 private:
  [[nodiscard]] std::uint64_t scratch_with(std::uint64_t bytes) const;
  [[nodiscard]] std::uint64_t scratch_limit() const;

  const Capabilities* device_;
  const KernelOptions* options_;
  Plan plan_;
  std::uint64_t scratch_used_ = 0;
  double cycles_ = 0;
};

}  // namespace onegpu::ops
