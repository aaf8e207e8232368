// A scatter as gathers. With a stride, each pixel of the large tensor meets only some of the taps,
// and which ones depends on its phase: its place within the stride. So each phase is a convolution
// of the small tensor with stride 1, by those taps from last to first. Phases with as many taps
// share their windows too, and make one product. An axis has at most two such sets.
#pragma once

#include <cstdint>
#include <vector>

#include "planning/windows.hpp"

namespace onegpu::planning {

/// Along one axis. A gather has one phase, with all taps.
struct PhaseSet {
  WindowAxis windows;
  std::uint64_t phases = 1;
  /// In the whole kernel: the first phase's first tap, and from one tap to the next. Each further
  /// phase has the taps one place on.
  std::int64_t first_tap = 0, tap_step = 1;
  /// A sum goes to the pixel origin + window * spacing + phase * shift, if the target has it.
  std::uint64_t target = 1;
  std::int64_t origin = 0;
  std::uint64_t spacing = 1, shift = 0;
};

PhaseSet gathering(const WindowAxis& axis);
/// Those with the most taps come first. There are none if no tap reaches any pixel.
std::vector<PhaseSet> scattering(const WindowAxis& axis);
/// Whether some phase has no tap.
bool leaves_gaps(const WindowAxis& axis);

}  // namespace onegpu::planning
