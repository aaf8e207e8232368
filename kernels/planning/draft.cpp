#include "planning/draft.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include "onegpu/detail/rounding.hpp"
#include "onegpu/error.hpp"

namespace onegpu::planning {

Execution Draft::execution(std::uint64_t threads) const {
  require_within("the size of a workgroup", threads, device_->max_workgroup_invocations);
  return {.THREADS = threads,
          .EXACT_F16 = device_->exact_f16,
          .DEVICE_NARROWS = device_->exact_f16 && !deterministic()};
}

std::uint64_t Draft::scratch_with(std::uint64_t bytes) const {
  // The caller's scratch may start one element after a cache line.
  return (scratch_used_ + round_up(bytes, scratch_alignment) + scratch_alignment) / 4 - 1;
}

std::uint64_t Draft::scratch_limit() const {
  return std::min(options_->max_scratch, device_->max_buffer_bytes / 4);
}

bool Draft::has_room(std::uint64_t bytes) const { return scratch_with(bytes) <= scratch_limit(); }

Address Draft::allocate(std::uint64_t bytes) {
  require_within("the scratch needed, in elements,", scratch_with(bytes), scratch_limit());
  plan_.scratch = std::max(plan_.scratch, scratch_with(bytes));
  const Address address{Address::scratch, scratch_used_};
  scratch_used_ += round_up(bytes, scratch_alignment);
  return address;
}

Address Draft::allocate_prepared(std::uint64_t bytes) {
  const Address address{prepared_operand_, prepared_bytes_};
  prepared_bytes_ += round_up(bytes, scratch_alignment);
  require_within("the size of the prepared weights, in bytes,", prepared_bytes_,
                 device_->max_buffer_bytes);
  return address;
}

void Draft::add(Pass pass) {
  plan_.estimated_cycles += pass.cycles + (pass.dispatch.independent ? 0 : cost_.barrier());
  // Launching PTX takes about twice as long as a dispatch.
  if (pass.dispatch.kernel.ptx) plan_.estimated_cycles += cost_.barrier();
  plan_.dispatches.push_back(std::move(pass.dispatch));
}

void Draft::add_preparation(Pass pass) { plan_.preparation.push_back(std::move(pass.dispatch)); }

void Draft::forget_preparation() {
  plan_.preparation.clear();
  prepared_bytes_ = 0;
}

void Draft::add_side_by_side(std::size_t jobs,
                             const std::function<void(std::size_t job)>& add_job) {
  std::vector<Dispatch> all = std::exchange(plan_.dispatches, {});
  std::vector<std::vector<Dispatch>> stages;  // From one barrier to the next.
  for (std::size_t job = 0; job < jobs; ++job) {
    add_job(job);
    std::size_t barriers = 0;
    for (Dispatch& dispatch : std::exchange(plan_.dispatches, {})) {
      if (!dispatch.independent || barriers == 0) ++barriers;
      if (barriers > stages.size()) {
        stages.emplace_back();
      } else if (!std::exchange(dispatch.independent, true)) {
        plan_.estimated_cycles -= cost_.barrier();
      }
      stages[barriers - 1].push_back(std::move(dispatch));
    }
  }
  for (std::vector<Dispatch>& stage : stages) std::ranges::move(stage, std::back_inserter(all));
  plan_.dispatches = std::move(all);
}

void Draft::add_in_pieces(
    std::uint64_t total, std::uint64_t most, std::uint64_t step,
    const std::function<void(Draft&, std::uint64_t first, std::uint64_t count)>& add_piece) {
  for (std::uint64_t count = std::min(total, most);; count = round_up(divide_up(count, 2), step)) {
    try {
      Draft trial = *this;
      for (std::uint64_t first = 0; first < total; first += count) {
        trial.scratch_used_ = 0;
        add_piece(trial, first, std::min(count, total - first));
      }
      *this = std::move(trial);
      return;
    } catch (const Unsupported&) {
      if (count <= step) throw;
    }
  }
}

}  // namespace onegpu::planning
