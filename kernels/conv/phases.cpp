#include "conv/phases.hpp"

#include <algorithm>
#include <numeric>

namespace onegpu::planning {
namespace {

std::int64_t divide_down(std::int64_t value, std::int64_t step) {
  return value / step - (value % step < 0 ? 1 : 0);
}

/// Taps that lie so far apart belong to the same phase.
std::uint64_t period_of(const WindowAxis& axis) {
  return axis.stride / std::gcd(axis.stride, axis.dilation);
}

/// Adds the phases whose lowest taps are those from `first` to before `end`, if they reach a pixel.
void add_set(const WindowAxis& axis, std::uint64_t first, std::uint64_t end, std::uint64_t taps,
             std::vector<PhaseSet>& sets) {
  if (first == end || taps == 0) return;
  const auto whole = [](std::uint64_t value) { return static_cast<std::int64_t>(value); };
  const std::int64_t stride = whole(axis.stride);
  // Small pixel q meets, by the lowest tap t, the large pixel q * stride + t * dilation - pad. By
  // each higher tap of the phase, that pixel meets a small one that is `back` further back.
  const std::uint64_t back = axis.dilation * period_of(axis) / axis.stride;
  const std::int64_t first_phase = whole(first * axis.dilation) - axis.pad;
  const std::int64_t last_phase = whole((end - 1) * axis.dilation) - axis.pad;
  const std::int64_t first_q = -divide_down(last_phase, stride);
  const std::int64_t last_q = divide_down(whole(axis.size) - 1 - first_phase, stride);
  if (last_q < first_q) return;
  sets.push_back({.windows = {.size = axis.windows,
                              .kernel = taps,
                              .dilation = back,
                              .pad = whole((taps - 1) * back) - first_q,
                              .windows = static_cast<std::uint64_t>(last_q - first_q + 1)},
                  .phases = end - first,
                  .first_tap = whole(first + (taps - 1) * period_of(axis)),
                  .tap_step = -whole(period_of(axis)),
                  .target = axis.size,
                  .origin = first_q * stride + first_phase,
                  .spacing = axis.stride,
                  .shift = axis.dilation});
}

}  // namespace

PhaseSet gathering(const WindowAxis& axis) { return {.windows = axis, .target = axis.windows}; }

std::vector<PhaseSet> scattering(const WindowAxis& axis) {
  const std::uint64_t period = period_of(axis);
  const std::uint64_t with_more = axis.kernel % period;
  std::vector<PhaseSet> sets;
  add_set(axis, 0, with_more, axis.kernel / period + 1, sets);
  add_set(axis, with_more, period, axis.kernel / period, sets);
  return sets;
}

bool leaves_gaps(const WindowAxis& axis) {
  return std::min(axis.kernel, period_of(axis)) < axis.stride;
}

}  // namespace onegpu::planning
