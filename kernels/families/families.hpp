// The families of each operation.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "families/family.hpp"

namespace onegpu::planning {

const Family& gemm_plain();
const Family& gemm_matrix();
const Family& gemm_fragments();
const Family& gemm_streamed();
const Family& gemm_split();
const Family& gemm_fused_split();
const Family& gemm_rows();
const Family& gemm_integer();
const Family& gemm_block_rows();
const Family& gemm_block_matrix();
const Family& gemm_block_streamed();

const Family& conv_plain();
const Family& conv_matrix();
const Family& conv_packed();
const Family& conv_split();
const Family& conv_fused_split();
const Family& conv_strips();
const Family& conv_stem();
const Family& conv_pointwise_plain();
const Family& conv_pointwise_matrix();
const Family& conv_im2col_plain();
const Family& conv_im2col_matrix();
const Family& conv_depthwise();
const Family& conv_depthwise_flat();
const Family& conv_direct();
const Family& conv_direct_weights();

/// For both operations.
const Family& fallback();

struct Variant {
  const Family* family;
  Tile tile;
  std::string name;
  std::string profile_key;                ///< As in Profile::tiles.
  std::vector<std::string> former_names;  ///< Of released tiles that it stands in for.
};

/// Listing, selection, tuning and the tests all walk these. Each ends with the fallback.
std::span<const Variant> gemm_table();
std::span<const Variant> conv_table();

}  // namespace onegpu::planning
