// The families of GEMM and convolution.
#pragma once

#include "families/product_family.hpp"
#include "families/table.hpp"

namespace onegpu::planning {

const ProductFamily& gemm_plain();
const ProductFamily& gemm_matrix();
const ProductFamily& gemm_fragments();
const ProductFamily& gemm_streamed();
const ProductFamily& gemm_split();
const ProductFamily& gemm_fused_split();
const ProductFamily& gemm_thin();
const ProductFamily& gemm_thin_split();
const ProductFamily& gemm_rows();
const ProductFamily& gemm_columns();
const ProductFamily& gemm_integer();
const ProductFamily& gemm_block_rows();
const ProductFamily& gemm_block_dots();
const ProductFamily& gemm_block_matrix();
const ProductFamily& gemm_block_split();
const ProductFamily& gemm_block_streamed();

const ProductFamily& conv_plain();
const ProductFamily& conv_matrix();
const ProductFamily& conv_packed();
const ProductFamily& conv_split();
const ProductFamily& conv_fused_split();
const ProductFamily& conv_strips();
const ProductFamily& conv_stem();
const ProductFamily& conv_pointwise_plain();
const ProductFamily& conv_pointwise_matrix();
const ProductFamily& conv_im2col_plain();
const ProductFamily& conv_im2col_matrix();
const ProductFamily& conv_depthwise();
const ProductFamily& conv_depthwise_flat();
const ProductFamily& conv_direct();
const ProductFamily& conv_direct_weights();

/// For both operations.
const ProductFamily& fallback();

const Table<ProductFamily>& gemm_table();
const Table<ProductFamily>& conv_table();

}  // namespace onegpu::planning
