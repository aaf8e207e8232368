#include "choice/cost.hpp"

#include <cmath>

namespace onegpu::planning {
namespace {

const Profile& default_profile() {
  static const Profile profile;
  return profile;
}

}  // namespace

Cost::Cost() : Cost(default_profile(), default_profile().compute_units, {}) {}

double Cost::missing(double bytes) const {
  return bytes * bytes / (bytes * bytes + profile_->cache_bytes * profile_->cache_bytes);
}

double Cost::streaming(double bytes) const {
  return bytes * std::lerp(1 / profile_->cache_speedup, 1.0, missing(bytes)) /
         (compute_units_ * profile_->bytes_per_unit_cycle);
}

double Cost::tiles(const TileWork& work, const TileSpeed& speed) const {
  const double step =
      work.outputs * work.step_k / speed.rate * (1 + work.gathering * speed.gathering);
  const double wait = profile_->memory_latency * speed.waiting *
                      std::lerp(1.0, profile_->miss_slowdown, missing(work.bytes));
  const double storing = work.outputs * (work.aligned_output ? profile_->aligned_store_cycles
                                                             : profile_->store_cycles);
  // The more workgroups share a unit, the better they hide each other's waits.
  const auto round = [&](double together) {
    return work.steps * std::hypot(together * step, wait) +
           speed.edges * (profile_->round_cycles + together * storing);
  };
  const double each_unit = std::ceil(work.workgroups / compute_units_);
  const double full_rounds = std::ceil(each_unit / speed.resident) - 1;
  return std::hypot(
      full_rounds * round(speed.resident) + round(each_unit - full_rounds * speed.resident),
      speed.streaming * streaming(work.bytes));
}

}  // namespace onegpu::planning
