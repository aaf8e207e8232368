// The run is of the user's own problem, since a smaller one could have edges that a shader never
// promised to handle. It is made small by leaving out workgroups, so each finding is true of the
// case.
#include "sanitizer/sanitizer.hpp"

#include <algorithm>
#include <utility>

#include "sanitizer/findings.hpp"
#include "sanitizer/instrument.hpp"

namespace onegpu::app::sanitizer {
namespace {

/// Up to this much work, every workgroup runs.
constexpr double small_flops = 0x1p30;
constexpr std::uint64_t spare_bytes = 65536;

std::uint64_t product(const std::array<std::uint64_t, 3>& sizes) {
  return sizes[0] * sizes[1] * sizes[2];
}

/// Nothing if the buffers are too large for 32-bit offsets and places.
std::optional<std::vector<Range>> ranges_of(std::span<const WatchedBuffer> buffers) {
  std::vector<Range> ranges;
  std::uint64_t places = 0;
  for (const WatchedBuffer& buffer : buffers) {
    const std::uint64_t address = Shader::address_of(buffer.slice);
    const std::uint64_t allocated = (buffer.bytes + 15) / 16 * 16;
    if ((buffer.written ? places : 0) + allocated >= place_outside) return {};
    ranges.push_back({static_cast<std::uint32_t>(address),
                      static_cast<std::uint32_t>(address >> 32),
                      static_cast<std::uint32_t>(buffer.bytes),
                      buffer.written ? static_cast<std::uint32_t>(places) : place_in_input});
    if (buffer.written) places += allocated;
  }
  return ranges;
}

/// Also ends each binding where its buffer does, so that an array's length() is right.
Surroundings surroundings_of(const Launch& launch, std::span<const WatchedBuffer> buffers,
                             std::vector<ShaderBinding>& bindings) {
  Surroundings around{launch.source, launch.options};
  for (const WatchedBuffer& buffer : buffers) around.written.push_back(buffer.written);
  for (ShaderBinding& binding : bindings) {
    if (binding.set == 0) around.log_binding = std::max(around.log_binding, binding.number + 1);
    for (std::uint32_t i = 0; !binding.uniform && i < buffers.size(); ++i) {
      if (Shader::address_of(buffers[i].slice) != Shader::address_of(binding.storage)) continue;
      around.buffers[{binding.set, binding.number}] = i;
      binding.bytes = (buffers[i].bytes + 3) / 4 * 4;
    }
  }
  return around;
}

/// How many workgroups along each axis are traced: the last, and as many from the start as the log
/// should have room for. So they have every edge of the grid, and neighbours along each axis.
std::array<std::uint64_t, 3> traced_groups(const Launch& launch, const Instrumented& shader) {
  double room = first_accesses / 4.0 / static_cast<double>(launch.invocations);
  if (std::ranges::count(shader.sites, Space::shared, &Site::space) > 0) {
    // At worst, both factors of each product are read from there.
    room = std::min(room, static_cast<double>(product(launch.groups)) * first_accesses /
                              std::max(launch.flops, 1.0));
  }
  std::array<std::uint64_t, 3> traced = launch.groups;
  while (static_cast<double>(product(traced)) > room && std::ranges::max(traced) > 2) {
    std::uint64_t& most = *std::ranges::max_element(traced);
    most = (most + 1) / 2;
  }
  return traced;
}

/// Workgroups that meet in an atomic may be waiting for each other.
bool needs_all_groups(const Instrumented& shader) {
  return std::ranges::any_of(shader.sites, [](const Site& site) {
    return site.space != Space::shared && site.use >= Use::atomic_update;
  });
}

void write_log(const Log& log, const LogLayout& layout, const Buffer& buffer) {
  buffer.write(std::as_bytes(std::span(&log.header, 1)));
  buffer.write(std::as_bytes(std::span(log.ranges)), LogLayout::range(0));
  buffer.write(std::as_bytes(std::span(log.stray_indices)), layout.stray_indices());
}

void read_log(Log& log, const LogLayout& layout, const Buffer& buffer) {
  buffer.read(std::as_writable_bytes(std::span(&log.header, 1)));
  buffer.read(std::as_writable_bytes(std::span(log.stray_indices)), layout.stray_indices());
  log.trace.resize(std::min(log.header.accesses, first_accesses + last_accesses));
  buffer.read(std::as_writable_bytes(std::span(log.trace)), layout.accesses());
  std::erase_if(log.trace, [&](const Access& access) {
    return access.number != access.number_again || access.site() >= layout.sites;
  });
  if (log.trace.size() > first_accesses) {
    std::ranges::sort(std::span(log.trace).subspan(first_accesses), {}, &Access::number);
  }
}

}  // namespace

Sanitizer::Sanitizer(const Device& device, std::vector<WatchedBuffer> buffers,
                     std::function<void(CommandList)> execute)
    : device_(device), buffers_(std::move(buffers)), execute_(std::move(execute)) {}

void Sanitizer::run(const Launch& launch) {
  if (!report_.faults.empty() || product(launch.groups) == 0) return;
  report_.workgroups += product(launch.groups);
  const bool is_complete = run_instrumented(launch);
  if (!is_complete && !launch.is_last && report_.faults.empty()) {
    dispatch(launch, launch.code, launch.bindings);
  }
}

bool Sanitizer::run_instrumented(const Launch& launch) {
  const auto ranges = ranges_of(buffers_);
  if (!ranges) {
    report_.not_followed.insert("buffers of 4 GiB or more");
    return false;
  }
  std::vector<ShaderBinding> bindings = launch.bindings;
  const Surroundings around = surroundings_of(launch, buffers_, bindings);
  const Instrumented shader = instrument(launch.code, around);
  report_.not_followed.insert(shader.not_followed.begin(), shader.not_followed.end());
  if (shader.code.empty()) return false;

  const std::array<std::uint64_t, 3> traced = traced_groups(launch, shader);
  const bool all_run = launch.flops <= small_flops || needs_all_groups(shader);
  const Buffer spare = device_.allocate(spare_bytes);
  const std::uint64_t spare_address = Shader::address_of(spare);
  Log log{.header = {.others_run = all_run ? 1U : 0U,
                     .spare_low = static_cast<std::uint32_t>(spare_address),
                     .spare_high = static_cast<std::uint32_t>(spare_address >> 32)},
          .ranges = *ranges,
          .stray_indices = std::vector<StrayIndex>(shader.sites.size())};
  for (std::size_t axis = 0; axis < traced.size(); ++axis) {
    log.header.leading.at(axis) = traced.at(axis) - 1;
    log.header.last.at(axis) = launch.groups.at(axis) - 1;
  }
  const LogLayout layout{static_cast<std::uint32_t>(ranges->size()),
                         static_cast<std::uint32_t>(shader.sites.size())};
  const Buffer buffer = device_.allocate(layout.end());
  bindings.push_back({.number = around.log_binding, .storage = buffer});
  write_log(log, layout, buffer);
  try {
    dispatch(launch, shader.code, bindings);
  } catch (const Unsupported& refusal) {
    report_.not_followed.insert(std::string("it on this device: ") + refusal.what());
    return false;
  }
  read_log(log, layout, buffer);

  if (log.header.loops_cut != 0) {
    report_.not_followed.insert(
        "loops so long that this driver cuts them short; try a smaller problem");
    return false;
  }
  add_findings(shader, buffers_, log, device_.info().type == DeviceType::cpu, report_);
  report_.checked += product(all_run ? launch.groups : traced);
  report_.traced += product(traced);
  if (log.header.accesses > log.trace.size()) report_.trace_has_gap = true;
  return all_run || traced == launch.groups;
}

void Sanitizer::dispatch(const Launch& launch, std::span<const std::uint32_t> code,
                         std::span<const ShaderBinding> bindings) const {
  CommandList commands = device_.commands();
  Shader(device_, code, bindings, launch.options).dispatch(commands, launch.groups, launch.push);
  execute_(std::move(commands));
}

}  // namespace onegpu::app::sanitizer
