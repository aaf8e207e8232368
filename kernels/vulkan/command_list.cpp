// Command lists: checks a plan against the buffers it is given, then records it.
#include <algorithm>
#include <string>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/rules.hpp"
#include "onegpu/device.hpp"
#include "vulkan/recording.hpp"

namespace onegpu {
namespace {

/// An operand or the scratch, placed in memory.
struct Region {
  Operand operand;
  std::shared_ptr<vk::Allocation> allocation;
  std::uint64_t origin = 0;

  [[nodiscard]] std::uint64_t begin() const { return origin + operand.begin; }
  [[nodiscard]] std::uint64_t end() const { return origin + operand.end; }
};

void require_fit(const Region& region) {
  const std::uint64_t size = region.allocation->size();
  if (region.origin > size || region.end() > size) {
    const std::string& name = region.operand.name;
    throw InvalidArgument(name, name + " reaches byte " + std::to_string(region.end()) +
                                    ", but its buffer has only " + std::to_string(size));
  }
}

void require_no_overlap(const std::vector<Region>& regions) {
  for (const Region& output : regions) {
    for (const Region& other : regions) {
      if (output.operand.written && &other != &output && other.allocation == output.allocation &&
          output.begin() < other.end() && other.begin() < output.end()) {
        const std::string& name = output.operand.name;
        throw InvalidArgument(name, name + " is written, so it must not overlap " +
                                        other.operand.name + ", but both take byte " +
                                        std::to_string(std::max(output.begin(), other.begin())));
      }
    }
  }
}

vk::Launch launch_of(const Dispatch& dispatch, vk::Pipelines& pipelines,
                     const std::vector<VkDeviceAddress>& operands, VkDeviceAddress scratch) {
  vk::Launch launch{.pipeline = pipelines.get(dispatch.kernel),
                    .workgroups = dispatch.workgroups,
                    .flops = dispatch.flops,
                    .independent = dispatch.independent};
  std::size_t next = 2;
  for (const Address& place : dispatch.addresses) {
    const VkDeviceAddress address =
        (place.operand == Address::scratch ? scratch : operands.at(place.operand)) + place.offset;
    launch.push.at(next++) = static_cast<std::uint32_t>(address);
    launch.push.at(next++) = static_cast<std::uint32_t>(address >> 32);
  }
  for (const std::uint32_t word : dispatch.words) launch.push.at(next++) = word;
  return launch;
}

}  // namespace

std::uint64_t Scratch::elements() const {
  const std::uint64_t capacity = buffer.size() / sizeof(float);
  if (offset > capacity || size.value_or(0) > capacity - offset) {
    throw InvalidArgument("scratch", "scratch takes " + std::to_string(size.value_or(0)) +
                                         " elements from " + std::to_string(offset) +
                                         ", but its buffer has only " + std::to_string(capacity));
  }
  return size.value_or(capacity - offset);
}

CommandList::CommandList(std::shared_ptr<vk::Context> context)
    : recording_(std::make_unique<vk::Recording>(std::move(context))) {}
CommandList::CommandList(CommandList&&) noexcept = default;
CommandList& CommandList::operator=(CommandList&&) noexcept = default;
CommandList::~CommandList() = default;

const Capabilities& CommandList::capabilities() const {
  return recording_->context().gpu().info().capabilities;
}

std::shared_ptr<vk::Allocation> CommandList::allocation(const Buffer& buffer,
                                                        const std::string& name) const {
  if (!buffer.memory_) throw InvalidArgument(name, name + " is needed, but has no buffer");
  if (buffer.memory_->context.get() != &recording_->context()) {
    throw InvalidArgument(name, "the buffer of " + name + " belongs to another device");
  }
  return buffer.memory_->allocation;
}

void CommandList::record(const Plan& plan, std::span<const BufferSlice> operands,
                         const std::optional<Scratch>& scratch) {
  if (operands.size() != plan.operands.size()) {
    refuse({"operands", operands.size()}, "the plan has " + std::to_string(plan.operands.size()));
  }
  if (plan.table.size() > plan.scratch) {
    refuse({"scratch", plan.scratch}, "the plan's table has " + std::to_string(plan.table.size()));
  }
  std::vector<Region> regions;
  VkDeviceAddress scratch_address = 0;
  if (plan.scratch != 0) {
    const Operand whole{"scratch", 0, plan.scratch * sizeof(float), true};
    if (!scratch) {
      regions.push_back({whole, recording_->context().scratch(whole.end)});
    } else if (scratch->elements() < plan.scratch) {
      refuse({"scratch", scratch->elements()},
             "the plan needs " + std::to_string(plan.scratch) + " elements");
    } else {
      regions.push_back(
          {whole, allocation(scratch->buffer, "scratch"), scratch->offset * sizeof(float)});
    }
    scratch_address =
        round_up(regions.back().allocation->address() + regions.back().origin, scratch_alignment);
  }
  std::vector<VkDeviceAddress> addresses(operands.size());
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Operand& operand = plan.operands[i];
    if (operand.begin == operand.end) continue;
    const std::uint64_t origin = operands[i].byte_offset;
    if (origin % 16 != 0) {
      throw InvalidArgument(operand.name, "the byte_offset of " + operand.name + " is " +
                                              std::to_string(origin) +
                                              ", but must be a multiple of 16");
    }
    require_fit(regions.emplace_back(
        Region{operand, allocation(operands[i].buffer, operand.name), origin}));
    addresses[i] = regions.back().allocation->address() + origin;
  }
  require_no_overlap(regions);

  std::vector<vk::Launch> launches;
  for (const Dispatch& dispatch : plan.dispatches) {
    launches.push_back(
        launch_of(dispatch, recording_->context().pipelines(), addresses, scratch_address));
  }
  if (!plan.table.empty()) {
    const vk::Allocation& home = *regions.front().allocation;
    recording_->update(home, scratch_address - home.address(), plan.table);
  }
  // The first of a plan always waits for the commands before it.
  if (!launches.empty()) launches.front().independent = false;
  for (const vk::Launch& launch : launches) recording_->launch(launch);
  for (const Region& region : regions) recording_->hold(region.allocation);
}

void CommandList::prepare(const Plan& plan, std::span<const BufferSlice> operands) {
  Plan preparation{.operands = plan.operands, .dispatches = plan.preparation};
  for (std::uint32_t i = 0; i < preparation.operands.size(); ++i) {
    const bool is_used = std::ranges::any_of(plan.preparation, [&](const Dispatch& dispatch) {
      return std::ranges::count(dispatch.addresses, i, &Address::operand) != 0;
    });
    Operand& operand = preparation.operands[i];
    if (!is_used) operand.end = operand.begin;
    operand.written = operand.name == "prepared";
  }
  record(preparation, operands);
}

void CommandList::fill(const Buffer& buffer, std::uint32_t word) {
  recording_->fill(allocation(buffer, "buffer"), word);
}

void CommandList::copy(const Buffer& from, const Buffer& to) {
  const Region source{{"from", 0, from.size()}, allocation(from, "from")};
  const Region target{{"to", 0, from.size(), true}, allocation(to, "to")};
  require_fit(target);
  require_no_overlap({source, target});
  recording_->copy(source.allocation, target.allocation, {0, 0, from.size()});
}

std::uint32_t CommandList::timestamp() { return recording_->timestamp(); }

void CommandList::submit() { recording_->submit(); }

void CommandList::wait() { recording_->wait(); }

bool CommandList::wait_for(std::chrono::nanoseconds timeout) { return recording_->wait(timeout); }

double CommandList::elapsed_us(std::uint32_t from, std::uint32_t to) const {
  return recording_->timestamps().elapsed_us(from, to);
}

}  // namespace onegpu
