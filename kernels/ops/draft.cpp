#include "ops/draft.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include "core/arithmetic.hpp"
#include "onegpu/error.hpp"
#include "ops/cost.hpp"

namespace onegpu::ops {

void require_within(std::string_view what, std::uint64_t value, std::uint64_t limit) {
  if (value > limit) {
    throw Unsupported(std::string(what) + " is " + std::to_string(value) + ", but the limit is " +
                      std::to_string(limit));
  }
}

std::uint32_t word(std::string_view what, std::uint64_t value) {
  require_within(what, value, std::numeric_limits<std::uint32_t>::max());
  return static_cast<std::uint32_t>(value);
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

void Draft::add(Dispatch dispatch, double cycles) {
  cycles_ += cycles + (dispatch.independent ? 0 : barrier_cycles);
  plan_.dispatches.push_back(std::move(dispatch));
}

}  // namespace onegpu::ops
