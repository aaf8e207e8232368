#include "vulkan/plan_recording.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "core/rules.hpp"
#include "core/scratch_layout.hpp"

namespace onegpu::vk {
namespace {

/// The number of the first workgroup, and a zero.
constexpr std::size_t leading_words = 2;
constexpr std::uint64_t operand_alignment = 16;

/// What the addresses of a call's dispatches refer to.
struct Bases {
  std::span<const Place> operands;
  Place scratch;                       ///< Its offset 0.
  VkDeviceAddress more_arguments = 0;  ///< Of the dispatch at hand.

  [[nodiscard]] VkDeviceAddress of(const Address& address) const {
    if (address.operand == Address::scratch) return scratch.address() + address.offset;
    if (address.operand == Address::more_arguments) return more_arguments + address.offset;
    return operands[address.operand].address() + address.offset;
  }
};

std::uint64_t bytes_of_more_arguments(std::span<const Dispatch> dispatches) {
  std::uint64_t bytes = 0;
  for (const Dispatch& dispatch : dispatches) bytes += scratch_bytes_of(dispatch.more);
  return bytes;
}

void require_known(const Address& address, const Plan& plan, const Dispatch& dispatch,
                   bool has_scratch) {
  if (address.operand < plan.operands.size()) return;
  if (address.operand == Address::scratch && has_scratch) return;
  if (address.operand == Address::more_arguments && scratch_bytes_of(dispatch.more) != 0) return;
  refuse({"operand", address.operand}, "a dispatch has no such operand");
}

/// Plans can be made by hand. `scratch` is in elements.
void require_recordable(const Plan& plan, std::span<const Dispatch> dispatches,
                        std::uint64_t scratch, std::uint64_t table_bytes) {
  const auto require_room = [&, ahead = bytes_of_more_arguments(dispatches)](std::uint64_t bytes) {
    if (ahead + bytes == 0) return;
    // The caller's scratch may start one element after a cache line.
    if (ahead + bytes + scratch_alignment <= (scratch + 1) * sizeof(float)) return;
    refuse({"scratch", scratch}, "the plan's table, arguments and grids need more");
  };
  require_room(table_bytes);
  for (const Dispatch& dispatch : dispatches) {
    const std::size_t words = leading_words + 2 * dispatch.addresses.size() + dispatch.words.size();
    if (words > push_words) refuse({"words", words}, "a dispatch has room for 32");
    for (const auto* addresses : {&dispatch.addresses, &dispatch.more.addresses}) {
      for (const Address& address : *addresses)
        require_known(address, plan, dispatch, scratch != 0);
    }
    if (!dispatch.grid) continue;
    if (dispatch.grid->operand != Address::scratch || dispatch.grid->offset % 4 != 0) {
      refuse({"grid", dispatch.grid->offset}, "must be a multiple of 4 in the scratch");
    }
    require_room(dispatch.grid->offset + grid_bytes(dispatch.workgroups));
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

void write_arguments(std::span<const Address> addresses, std::span<const std::uint32_t> words,
                     const Bases& bases, std::span<std::uint32_t> target) {
  auto next = target.begin();
  for (const Address& address : addresses) {
    *next++ = static_cast<std::uint32_t>(bases.of(address));
    *next++ = static_cast<std::uint32_t>(bases.of(address) >> 32);
  }
  std::ranges::copy(words, next);
}

/// Each dispatch's further arguments in turn, then the table, which is at the scratch's offset 0.
std::vector<std::uint32_t> head_of_scratch(const Plan& plan, Bases bases) {
  std::vector<std::uint32_t> head(bytes_of_more_arguments(plan.dispatches) / 4);
  std::span rest(head);
  for (const Dispatch& dispatch : plan.dispatches) {
    write_arguments(dispatch.more.addresses, dispatch.more.words, bases, rest);
    rest = rest.subspan(scratch_bytes_of(dispatch.more) / 4);
    bases.more_arguments += scratch_bytes_of(dispatch.more);
  }
  head.insert(head.end(), plan.table.begin(), plan.table.end());
  return head;
}

void encode(Encoder& encoder, std::span<const Dispatch> dispatches,
            std::span<const Pipeline> pipelines, Bases bases) {
  const bool reads_grids =
      std::ranges::any_of(dispatches, [](const Dispatch& one) { return one.grid.has_value(); });
  for (std::size_t i = 0; i < dispatches.size(); ++i) {
    const Dispatch& dispatch = dispatches[i];
    // The first always waits for the commands before it.
    if (i == 0 || !dispatch.independent) {
      encoder.after_barrier(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, reads_grids);
    }
    PushConstants push{};
    write_arguments(dispatch.addresses, dispatch.words, bases,
                    std::span(push).subspan(leading_words));
    bases.more_arguments += scratch_bytes_of(dispatch.more);
    if (dispatch.grid) {
      encoder.dispatch_indirect(dispatch, handle_of(*pipelines[i]), push, bases.scratch.buffer,
                                bases.scratch.origin + dispatch.grid->offset);
    } else {
      encoder.dispatch(dispatch, *pipelines[i], push);
    }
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
    return std::ranges::count(dispatch.addresses, operand, &Address::operand) != 0 ||
           std::ranges::count(dispatch.more.addresses, operand, &Address::operand) != 0;
  };
  return plan.operands[operand].begin != plan.operands[operand].end &&
         std::ranges::any_of(dispatches, reaches_it);
}

void record_run(Encoder& encoder, const Plan& plan, std::span<const Pipeline> pipelines,
                std::span<const Place> operands, const Place& scratch) {
  require_recordable(plan, plan.dispatches, plan.scratch, plan.table.size() * 4);
  std::vector<Region> regions = regions_of(plan, plan.dispatches, operands);
  if (plan.scratch != 0) {
    regions.insert(regions.begin(), {"scratch", scratch, 0, plan.scratch * sizeof(float), true});
  }
  require_sound(regions);

  const VkDeviceAddress start = round_up(scratch.address(), scratch_alignment);
  const std::uint64_t start_in_buffer = start - scratch.buffer_address;
  Bases bases{operands, scratch, start};
  bases.scratch.origin = start_in_buffer + bytes_of_more_arguments(plan.dispatches);
  if (const auto head = head_of_scratch(plan, bases); !head.empty()) {
    encoder.update(scratch.buffer, start_in_buffer, head);
  }
  encode(encoder, plan.dispatches, pipelines, bases);
}

void record_preparation(Encoder& encoder, const Plan& plan, std::span<const Pipeline> pipelines,
                        std::span<const Place> operands) {
  require_recordable(plan, plan.preparation, 0, 0);
  std::vector<Region> regions = regions_of(plan, plan.preparation, operands);
  for (Region& region : regions) region.written = region.name == "prepared";
  require_sound(regions);
  encode(encoder, plan.preparation, pipelines, {operands});
}

}  // namespace onegpu::vk
