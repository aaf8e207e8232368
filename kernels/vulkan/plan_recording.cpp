#include "vulkan/plan_recording.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "core/rules.hpp"
#include "onegpu/detail/rounding.hpp"

namespace onegpu::vk {
namespace {

/// The number of the first workgroup, and a zero.
constexpr std::size_t leading_words = 2;
constexpr std::uint64_t operand_alignment = 16;

/// What the addresses of a call's dispatches refer to.
struct Bases {
  std::span<const Place> operands;
  Place scratch;  ///< Its offset 0.

  [[nodiscard]] VkDeviceAddress of(const Address& address) const {
    if (address.operand == Address::scratch) return scratch.address() + address.offset;
    return operands[address.operand].address() + address.offset;
  }
};

void require_known(const Address& address, const Plan& plan, bool has_scratch) {
  if (address.operand < plan.operands.size()) return;
  if (address.operand == Address::scratch && has_scratch) return;
  refuse({"operand", address.operand}, "a dispatch has no such operand");
}

/// Plans can be made by hand.
void require_recordable(const Plan& plan, std::span<const Dispatch> dispatches, bool has_scratch) {
  for (const Dispatch& dispatch : dispatches) {
    const std::size_t words = leading_words + 2 * dispatch.addresses.size() + dispatch.words.size();
    if (words > push_words) refuse({"words", words}, "a dispatch has room for 32");
    for (const Address& address : dispatch.addresses) require_known(address, plan, has_scratch);
  }
}

void require_room_for_table(const Plan& plan) {
  // The caller's scratch may start one element after a cache line.
  const std::uint64_t room = (plan.scratch + 1) * sizeof(float);
  if (!plan.table.empty() && std::span(plan.table).size_bytes() + scratch_alignment > room) {
    refuse({"scratch", plan.scratch}, "the plan's table needs more");
  }
}

std::vector<Region> regions_of(const Plan& plan, std::span<const Dispatch> dispatches,
                               std::span<const Place> places) {
  require_operand_count(plan, places.size());
  std::vector<Region> regions;
  regions.reserve(places.size() + 1);
  for (std::uint32_t i = 0; i < places.size(); ++i) {
    if (!uses_operand(plan, dispatches, i)) continue;
    const Operand& operand = plan.operands[i];
    if (places[i].address() % operand_alignment != 0) {
      throw InvalidArgument(operand.name, "the byte_offset of " + operand.name + " is " +
                                              std::to_string(places[i].origin) +
                                              ", but must be a multiple of 16");
    }
    regions.push_back({operand.name, places[i], operand.begin, operand.end, operand.written});
  }
  return regions;
}

PushConstants arguments_of(const Dispatch& dispatch, const Bases& bases) {
  PushConstants push{};
  auto* next = push.data() + leading_words;
  for (const Address& address : dispatch.addresses) {
    *next++ = static_cast<std::uint32_t>(bases.of(address));
    *next++ = static_cast<std::uint32_t>(bases.of(address) >> 32);
  }
  std::ranges::copy(dispatch.words, next);
  return push;
}

void encode(Encoder& encoder, std::span<const Dispatch> dispatches,
            std::span<const Pipeline> pipelines, const Bases& bases) {
  for (std::size_t i = 0; i < dispatches.size(); ++i) {
    const Dispatch& dispatch = dispatches[i];
    // The first always waits for the commands before it.
    if (i == 0 || !dispatch.independent)
      encoder.after_barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    encoder.dispatch(dispatch, *pipelines[i], arguments_of(dispatch, bases));
  }
}

}  // namespace

void require_operand_count(const Plan& plan, std::size_t count) {
  if (count != plan.operands.size()) {
    refuse({"operands", count}, "the plan has " + std::to_string(plan.operands.size()));
  }
}

bool uses_operand(const Plan& plan, std::span<const Dispatch> dispatches, std::uint32_t operand) {
  const auto reaches_it = [&](const Dispatch& dispatch) {
    return std::ranges::count(dispatch.addresses, operand, &Address::operand) != 0;
  };
  return plan.operands[operand].begin != plan.operands[operand].end &&
         std::ranges::any_of(dispatches, reaches_it);
}

void record_run(Encoder& encoder, const Plan& plan, std::span<const Pipeline> pipelines,
                std::span<const Place> operands, const Place& scratch) {
  require_recordable(plan, plan.dispatches, /*has_scratch=*/plan.scratch != 0);
  require_room_for_table(plan);
  std::vector<Region> regions = regions_of(plan, plan.dispatches, operands);
  if (plan.scratch != 0) {
    regions.insert(regions.begin(), {"scratch", scratch, 0, plan.scratch * sizeof(float), true});
  }
  require_sound(regions);

  Place aligned = scratch;
  aligned.origin = round_up(scratch.address(), scratch_alignment) - scratch.buffer_address;
  if (!plan.table.empty()) encoder.update(aligned.buffer, aligned.origin, plan.table);
  encode(encoder, plan.dispatches, pipelines, {operands, aligned});
}

void record_preparation(Encoder& encoder, const Plan& plan, std::span<const Pipeline> pipelines,
                        std::span<const Place> operands) {
  require_recordable(plan, plan.preparation, /*has_scratch=*/false);
  std::vector<Region> regions = regions_of(plan, plan.preparation, operands);
  for (Region& region : regions) region.written = region.name == "prepared";
  require_sound(regions);
  encode(encoder, plan.preparation, pipelines, {operands});
}

}  // namespace onegpu::vk
