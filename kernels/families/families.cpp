#include "families/families.hpp"

#include "experts/families.hpp"
#include "hopper/family.hpp"

namespace onegpu::planning {

const Table<ProductFamily>& gemm_table() {
  static const Table<ProductFamily> table(
      "gemm", {gemm_plain(),          gemm_matrix(),         gemm_fragments(),
               gemm_streamed(),       gemm_split(),          gemm_fused_split(),
               gemm_thin(),           gemm_thin_split(),     gemm_rows(),
               gemm_columns(),        gemm_integer(),        gemm_block_rows(),
               gemm_block_dots(),     gemm_block_matrix(),   gemm_block_split(),
               gemm_block_streamed(), routed_plain(),        routed_rows(),
               routed_block_rows(),   routed_block_dots(),   routed_matrix(),
               routed_direct(),       routed_block_direct(), hopper_matrix(),
               hopper_split(),        hopper_blocks(),       fallback()});
  return table;
}

const Table<ProductFamily>& conv_table() {
  static const Table<ProductFamily> table(
      "conv", {conv_plain(), conv_matrix(), conv_packed(), conv_split(), conv_fused_split(),
               conv_strips(), conv_stem(), conv_pointwise_plain(), conv_pointwise_matrix(),
               conv_im2col_plain(), conv_im2col_matrix(), conv_depthwise(), conv_depthwise_flat(),
               conv_direct(), conv_direct_weights(), fallback()});
  return table;
}

}  // namespace onegpu::planning
