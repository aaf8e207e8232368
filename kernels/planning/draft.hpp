// A plan in the making, with an estimate of its time by which variants are compared.
#pragma once

#include <cstdint>
#include <functional>

#include "choice/cost.hpp"
#include "onegpu/capabilities.hpp"
#include "onegpu/plan.hpp"
#include "planning/interfaces.hpp"

namespace onegpu::planning {

struct Pass {
  Dispatch dispatch;
  double cycles = 0;
};

class Draft {
 public:
  /// The operand `prepared`, if the options ask for one, follows `operands` others.
  Draft(const Capabilities& device, const KernelOptions& options, Cost cost = {},
        std::uint32_t operands = 0)
      : device_(&device), options_(&options), cost_(cost), prepared_operand_(operands) {}

  [[nodiscard]] const Capabilities& device() const { return *device_; }
  [[nodiscard]] const Cost& cost() const { return cost_; }
  [[nodiscard]] bool deterministic() const { return options_->mode == Mode::deterministic; }
  /// 0 if the choice is free.
  [[nodiscard]] std::uint64_t wanted_slices() const { return options_->slices; }
  /// One size is given only when the call is recorded, so few constants should depend on it.
  [[nodiscard]] bool size_varies() const { return !options_->varying.empty(); }
  /// The constants of a pass with workgroups of this size.
  [[nodiscard]] Execution execution(std::uint64_t threads) const;

  /// Scratch that starts on a cache line. Throws Unsupported if there is no room.
  Address allocate(std::uint64_t bytes);
  [[nodiscard]] bool has_room(std::uint64_t bytes) const;
  /// The same in the operand `prepared`.
  Address allocate_prepared(std::uint64_t bytes);
  [[nodiscard]] std::uint64_t prepared_bytes() const { return prepared_bytes_; }

  /// Its further arguments take scratch too. Throws Unsupported if there is no room.
  void add(Pass pass);
  void add_preparation(Pass pass);
  /// Drops the preparation so far, and what it had of the operand `prepared`.
  void forget_preparation();

  /// Adds the passes of so many jobs that need nothing of each other. They share their barriers.
  void add_side_by_side(std::size_t jobs, const std::function<void(std::size_t job)>& add_job);

  /// Adds the work for `total` items in as few equal pieces as fit, each of at most `most` items
  /// and with all scratch to itself. Pieces start on multiples of `step`.
  void add_in_pieces(std::uint64_t total, std::uint64_t most, std::uint64_t step,
                     const std::function<void(Draft&, std::uint64_t first, std::uint64_t count)>&);

  [[nodiscard]] Plan& plan() { return plan_; }

 private:
  [[nodiscard]] std::uint64_t scratch_with(std::uint64_t bytes) const;
  [[nodiscard]] std::uint64_t scratch_limit() const;

  const Capabilities* device_;
  const KernelOptions* options_;
  Cost cost_;
  std::uint32_t prepared_operand_;
  Plan plan_;
  std::uint64_t scratch_used_ = 0;
  std::uint64_t prepared_bytes_ = 0;
};

}  // namespace onegpu::planning
