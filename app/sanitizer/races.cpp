#include "sanitizer/races.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>
#include <unordered_map>
#include <utility>

namespace onegpu::app::sanitizer {
namespace {

/// Two accesses of one kind. A new access cannot be of the same invocation as both, nor of the same
/// subgroup if several have been there.
struct Recent {
  const Access* latest = nullptr;
  const Access* other = nullptr;
};

/// The smallest piece of memory that any access tells from its neighbours.
struct Cell {
  Recent reads, writes, atomics;
};

bool in_one_subgroup(const Access& a, const Access& b) {
  return a.workgroup == b.workgroup && a.subgroup() == b.subgroup();
}

void remember(Recent& recent, const Access& access) {
  const Access* displaced = std::exchange(recent.latest, &access);
  if (displaced == nullptr) return;
  const bool other_is_farther = recent.other != nullptr &&
                                !in_one_subgroup(*recent.other, access) &&
                                recent.other->barriers == access.barriers;
  if (!in_one_subgroup(*displaced, access) ||
      (displaced->invocation() != access.invocation() && !other_is_farther)) {
    recent.other = displaced;
  }
}

class Replay {
 public:
  Replay(std::span<const Site> sites, std::span<const Access> trace) : sites_(sites) {
    for (const Access& access : trace) {
      const Site& site = sites_[access.site()];
      std::uint32_t& cell = cell_bytes_.at(is_shared(site) ? 1 : 0);
      cell = std::gcd(std::gcd(cell, access.place), site.bytes);
      if (site.matrix_lines != 0) cell = std::gcd(cell, access.value);
    }
  }

  void add(const Access& access, bool all_earlier_are_known) {
    const Site& site = sites_[access.site()];
    const std::uint32_t step = cell_bytes_.at(is_shared(site) ? 1 : 0);
    const std::uint64_t memory = is_shared(site) ? access.workgroup + std::uint64_t{1} : 0;
    // A vector or a matrix is often read whole for a part of it, so one written cell is enough.
    bool was_written = site.starts_written;
    for (std::uint32_t line = 0; line < std::max(site.matrix_lines, 1U); ++line) {
      for (std::uint32_t byte = 0; byte < site.bytes; byte += step) {
        const std::uint32_t place = access.place + line * access.value + byte;
        Cell& cell = cells_[memory << 32 | place];
        was_written =
            was_written || cell.writes.latest != nullptr || cell.atomics.latest != nullptr;
        touch(cell, access, place);
      }
    }
    const bool reads = site.use == Use::read || site.use == Use::atomic_update;
    if (is_shared(site) && reads && !was_written && all_earlier_are_known &&
        unwritten_sites_.insert(access.site()).second) {
      hazards_.unwritten_reads.push_back(access);
    }
  }

  Hazards finish() {
    // A read that merely won a race is no fault of its own.
    std::erase_if(hazards_.unwritten_reads, [&](const Access& read) {
      return std::ranges::any_of(hazards_.races, [&](const Race& race) {
        return race.first.site() == read.site() && race.first.barriers == read.barriers &&
               sites_[race.second.site()].line != sites_[read.site()].line;
      });
    });
    return std::move(hazards_);
  }

 private:
  static bool is_shared(const Site& site) { return site.space == Space::shared; }

  void touch(Cell& cell, const Access& access, std::uint32_t place) {
    const Use use = sites_[access.site()].use;
    Recent& own = use == Use::read ? cell.reads : use == Use::write ? cell.writes : cell.atomics;
    for (const Recent* kind : {&cell.writes, &cell.atomics, &cell.reads}) {
      if (kind == &own && use != Use::write) continue;
      for (const Access* earlier : {kind->latest, kind->other}) {
        if (earlier == nullptr || are_ordered(*earlier, access) || is_harmless(*earlier, access)) {
          continue;
        }
        const std::uint32_t one = earlier->site();
        const std::uint32_t two = access.site();
        if (racing_sites_.emplace(std::min(one, two), std::max(one, two)).second) {
          hazards_.races.push_back({*earlier, access, place});
        }
      }
    }
    remember(own, access);
  }

  [[nodiscard]] bool are_ordered(const Access& a, const Access& b) const {
    if (a.workgroup != b.workgroup) return false;
    if (a.invocation() == b.invocation() || a.barriers != b.barriers) return true;
    // A subgroup loads or stores a matrix as one.
    const bool has_matrix = sites_[a.site()].matrix_lines + sites_[b.site()].matrix_lines > 0;
    return in_one_subgroup(a, b) && (has_matrix || a.subgroup_barriers() != b.subgroup_barriers());
  }

  /// Writing the same value, or reading what a loop of exchanges is to start from.
  [[nodiscard]] bool is_harmless(const Access& a, const Access& b) const {
    const Site& one = sites_[a.site()];
    const Site& two = sites_[b.site()];
    if (one.hashes_value && two.hashes_value) return a.place == b.place && a.value == b.value;
    return std::min(one.use, two.use) == Use::read &&
           std::max(one.use, two.use) == Use::atomic_write;
  }

  std::span<const Site> sites_;
  std::array<std::uint32_t, 2> cell_bytes_{};  ///< In buffers, and in shared memory.
  std::unordered_map<std::uint64_t, Cell> cells_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> racing_sites_;
  std::set<std::uint32_t> unwritten_sites_;
  Hazards hazards_;
};

}  // namespace

Hazards find_hazards(std::span<const Site> sites, std::span<const Access> trace,
                     std::size_t gapless) {
  Replay replay(sites, trace);
  for (std::size_t i = 0; i < trace.size(); ++i) replay.add(trace[i], i < gapless);
  return replay.finish();
}

}  // namespace onegpu::app::sanitizer
