#include "families/conv_units.hpp"

#include <string>

#include "onegpu/error.hpp"

namespace onegpu::planning {

Tile ConvMatrixFamily::oriented(const Tile& tile, const Product& product,
                                const Capabilities& device) const {
  if (!stores_along_filters(product)) return tile;
  if (const auto why = device_obstacle(turned(tile), product.types(), device); !why.empty()) {
    throw Unsupported("with the channels last, this variant " + why);
  }
  return turned(tile);
}

Packed filters_as_fragments(Draft& draft, const View& filters, const Windows& windows, Side side,
                            const Tile& tile) {
  Packed packed = as_fragments(draft, {filters}, side, tile);
  Dispatch& dispatch = packed.passes.back().dispatch;
  dispatch.kernel.shader = "packing/filter_fragments." + std::string(name(filters.type));
  write(windows, dispatch);
  return packed;
}

}  // namespace onegpu::planning
