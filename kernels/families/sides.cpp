#include "families/sides.hpp"

#include <algorithm>
#include <utility>

#include "planning/windows.hpp"

namespace onegpu::planning {
namespace {

#include "planning/begin_interfaces.inc"
struct Sides {
#include "gemm/sides.inc"
};
#include "planning/end_interfaces.inc"

/// Each further row of tiles reads the wide side again, which the cost model does not see.
constexpr std::uint64_t most_tiles_down = 4;

}  // namespace

Tile oriented(const Tile& tile, const Product& product) {
  return has_thin_b(product) ? turned(tile) : tile;
}

Loop with_thin_side(Loop loop, bool thin_b) {
  loop.complete = [complete = std::move(loop.complete), thin_b](Dispatch& dispatch) {
    if (complete) complete(dispatch);
    write(Sides{.THIN = thin_b}, dispatch);
  };
  return loop;
}

std::string ThinFamily::device_obstacle(const Tile& tile, const InputTypes& types,
                                        const Capabilities& device) const {
  for (const Tile& either : {tile, turned(tile)}) {
    if (std::string why = MatrixFamily::device_obstacle(either, types, device); !why.empty()) {
      return why;
    }
    const MatrixShape fragment = fragment_for(either, form(types).type, device);
    if (std::max({fragment.m, fragment.n, fragment.k}) > 16) {
      return "needs cooperative matrices of at most 16 rows, columns and terms";
    }
  }
  return device.subgroup_size <= 64 ? "" : "needs subgroups of at most 64 lanes";
}

bool ThinFamily::is_candidate(const Tile& tile, const Product& product) const {
  return std::min(product.m(), product.n()) <= most_tiles_down * tile.m;
}

}  // namespace onegpu::planning
