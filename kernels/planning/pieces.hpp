// Takes a GEMM in pieces where it is too large for one dispatch to index, or for the scratch.
#pragma once

#include <functional>

#include "planning/draft.hpp"
#include "planning/product.hpp"

namespace onegpu::planning {

/// Calls `add` for the whole product, or else for ranges of its rows and columns. Each has all of
/// k, so the order of every sum stays as it is. Throws Unsupported.
void add_pieces(Draft& draft, const Product& product,
                const std::function<void(Draft&, const Product&)>& add);

}  // namespace onegpu::planning
