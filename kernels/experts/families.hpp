// The families of routed experts. They stand in the table of GEMM.
#pragma once

#include "families/product_family.hpp"

namespace onegpu::planning {

const ProductFamily& routed_plain();
const ProductFamily& routed_rows();
const ProductFamily& routed_block_rows();
const ProductFamily& routed_block_dots();
const ProductFamily& routed_matrix();
const ProductFamily& routed_direct();
const ProductFamily& routed_block_direct();

/// A tile of one row reads an expert anew for each token, so it is for a single one.
inline bool reads_experts_once(const Tile& tile, const Product& product) {
  return tile.m > 1 || product.routes->slots == product.routes->used;
}

}  // namespace onegpu::planning
