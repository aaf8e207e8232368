#include "sanitizer/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <string>
#include <utility>

#include "model/text.hpp"
#include "sanitizer/races.hpp"

namespace onegpu::app::sanitizer {
namespace {

/// An access that strays no farther hits a guard zone, or other shared memory.
constexpr std::int64_t harmless_bytes = 16384;
constexpr std::ptrdiff_t most_of_a_kind = 3;

std::string_view verb(const Site& site) {
  if (site.use == Use::read) return "reads";
  return site.use == Use::write ? "writes" : "atomically updates";
}

std::int64_t floor_div(std::int64_t value, std::int64_t divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

/// How far an offset lies outside so many bytes.
std::int64_t distance(std::int64_t offset, std::uint64_t bytes) {
  return offset < 0 ? -offset : offset - static_cast<std::int64_t>(bytes);
}

class Findings {
 public:
  Findings(const Instrumented& shader, std::span<const WatchedBuffer> buffers, const Log& log,
           Report& report)
      : shader_(shader), buffers_(buffers), log_(log), report_(report) {}

  void add_stray_index(const Site& site, const StrayIndex& stray, bool forgives_bindings) {
    const Stray found = site.space == Space::shared    ? in_shared_memory(site, stray)
                        : site.space == Space::binding ? in_binding(site, stray)
                                                       : at_address(stray);
    const bool is_forgiven = site.space == Space::binding && forgives_bindings;
    const bool spoils_shared_memory = site.space == Space::shared && site.use != Use::read;
    if (spoils_shared_memory || (found.distance > harmless_bytes && !is_forgiven)) {
      report_.may_crash = true;
    }
    add("index-out-of-range", site.line + site.variable + std::string(verb(site)),
        fmt::format("{} {} {} (in {}{})", site.line, verb(site), found.what,
                    who(stray.invocation, stray.workgroup),
                    stray.count > 1 ? fmt::format(", and {} more", stray.count - 1) : ""));
  }

  void add_race(const Race& race) {
    const Site& one = shader_.sites[race.first.site()];
    const Site& two = shader_.sites[race.second.site()];
    const bool in_one_workgroup = race.first.workgroup == race.second.workgroup;
    if (!in_one_workgroup && orders_workgroups()) {
      report_.not_followed.insert("the order that atomics and fences give to workgroups");
      return;
    }
    const std::string first = in_one_workgroup
                                  ? fmt::format("invocation {}", race.first.invocation())
                                  : who(race.first.invocation(), race.first.workgroup);
    const bool takes_turns = in_one_workgroup && shader_.reverses_subgroups;
    add("race", std::min(one.line, two.line) + std::max(one.line, two.line) + one.variable,
        fmt::format(
            "{} {} {} in {}, and {} {} it in {}{}{}", one.line, verb(one), element(one, race.place),
            first, two.line, verb(two), who(race.second.invocation(), race.second.workgroup),
            in_one_workgroup ? ", with no barrier between them" : "; nothing orders two workgroups",
            takes_turns ? " (invocation 0 need not be in subgroup 0, and here it is not)" : ""));
  }

  void add_unwritten_read(const Access& read) {
    const Site& site = shader_.sites[read.site()];
    add("uninitialised-read", site.line + site.variable,
        fmt::format("{} {} the shared {}, which nothing has written (in {})", site.line, verb(site),
                    element(site, read.place), who(read.invocation(), read.workgroup)));
  }

 private:
  struct Stray {
    std::string what;
    std::int64_t distance;  ///< In bytes.
  };

  /// One line of the source can be many sites, so each `key` is told once.
  void add(const std::string& pattern, const std::string& key, std::string explanation) {
    if (std::ranges::count(report_.faults, pattern, &Pattern::name) < most_of_a_kind &&
        told_.insert(pattern + key).second) {
      report_.faults.push_back({pattern, std::move(explanation)});
    }
  }

  [[nodiscard]] bool orders_workgroups() const {
    return shader_.fences_buffers && std::ranges::any_of(shader_.sites, [](const Site& site) {
             return site.space != Space::shared && site.use >= Use::atomic_update;
           });
  }

  [[nodiscard]] std::string who(std::uint32_t invocation, std::uint32_t workgroup) const {
    const std::uint32_t across = log_.header.last[0] + 1;
    const std::uint32_t down = log_.header.last[1] + 1;
    return fmt::format("invocation {} of workgroup {},{},{}", invocation, workgroup % across,
                       workgroup / across % down, workgroup / across / down);
  }

  [[nodiscard]] std::string element(const Site& site, std::uint32_t place) const {
    for (std::size_t i = 0; site.space != Space::shared && i < buffers_.size(); ++i) {
      const std::uint32_t first = log_.ranges[i].first_place;
      if (first == place_in_input || place - first >= log_.ranges[i].bytes) continue;
      if (site.space == Space::address) {
        return fmt::format("{}[{}]", buffers_[i].name, (place - first) / buffers_[i].element_bytes);
      }
      place -= first;
      break;
    }
    std::string text = site.variable;
    place -= site.start;
    for (const std::uint32_t stride : site.strides) {
      text += fmt::format("[{}]", place / stride);
      place %= stride;
    }
    return text;
  }

  static Stray in_shared_memory(const Site& site, const StrayIndex& stray) {
    const std::int64_t index = static_cast<std::int32_t>(stray.first);
    return {fmt::format("the shared {} at index {}, outside 0 to {}", site.variable, index,
                        stray.second - 1),
            distance(index, stray.second) * (site.strides.empty() ? 4 : site.strides.front())};
  }

  [[nodiscard]] Stray in_binding(const Site& site, const StrayIndex& stray) const {
    const WatchedBuffer& buffer = buffers_[site.buffer];
    const auto bytes = static_cast<std::int64_t>(buffer.bytes);
    const auto offset = static_cast<std::int64_t>(std::uint64_t{stray.second} << 32 | stray.first);
    if (site.strides.empty()) return at_byte(buffer, offset);
    const std::int64_t stride = site.strides.front();
    return {fmt::format("{}[{}], outside the {} of the buffer {}", site.variable,
                        floor_div(offset - site.start, stride),
                        count_of(std::max<std::int64_t>(bytes - site.start, 0) / stride, "element"),
                        buffer.name),
            distance(offset, buffer.bytes)};
  }

  [[nodiscard]] Stray at_address(const StrayIndex& stray) const {
    const std::uint64_t address = std::uint64_t{stray.second} << 32 | stray.first;
    std::vector<Stray> from_each;
    for (const WatchedBuffer& buffer : buffers_) {
      // So that no wild address overflows the arithmetic.
      constexpr std::int64_t farthest = std::int64_t{1} << 61;
      const auto offset = static_cast<std::int64_t>(address - Shader::address_of(buffer.slice));
      from_each.push_back(at_byte(buffer, std::clamp(offset, -farthest, farthest)));
    }
    Stray nearest = std::ranges::min(from_each, {}, &Stray::distance);
    if (nearest.distance > std::int64_t{1} << 32) {
      nearest.what = fmt::format("the address {:#x}, which is in no buffer", address);
    }
    return nearest;
  }

  static Stray at_byte(const WatchedBuffer& buffer, std::int64_t offset) {
    return {fmt::format("from byte {} of the buffer {}, which has {}", offset, buffer.name,
                        count_of(buffer.bytes, "byte")),
            distance(offset, buffer.bytes)};
  }

  const Instrumented& shader_;
  std::span<const WatchedBuffer> buffers_;
  const Log& log_;
  Report& report_;
  std::set<std::string> told_;
};

}  // namespace

void add_findings(const Instrumented& shader, std::span<const WatchedBuffer> buffers,
                  const Log& log, bool forgives_bindings, Report& report) {
  Findings findings(shader, buffers, log, report);
  for (std::size_t site = 0; site < shader.sites.size(); ++site) {
    const StrayIndex& stray = log.stray_indices[site];
    if (stray.count > 0) findings.add_stray_index(shader.sites[site], stray, forgives_bindings);
  }
  // A stray write is not traced, so what it was meant for would look unwritten.
  const bool knows_writes = shader.sees_all_of_shared_memory && !report.may_crash;
  const Hazards hazards = find_hazards(shader.sites, log.trace, knows_writes ? first_accesses : 0);
  for (const Race& race : hazards.races) findings.add_race(race);
  for (const Access& read : hazards.unwritten_reads) findings.add_unwritten_read(read);
}

}  // namespace onegpu::app::sanitizer
