#include "families/families.hpp"

#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

namespace onegpu::planning {
namespace {

std::vector<Variant> table_of(
    const std::string& operation,
    std::initializer_list<std::reference_wrapper<const Family>> families) {
  std::vector<Variant> table;
  for (const Family& family : families) {
    for (const Tile& tile : family.tiles()) {
      const std::string name = family.variant_name(tile);
      table.push_back({&family, tile, name, operation + "/" + name});
    }
  }
  return table;
}

}  // namespace

std::span<const Variant> gemm_table() {
  static const std::vector<Variant> table =
      table_of("gemm", {gemm_plain(), gemm_matrix(), gemm_packed(), gemm_fragments(),
                        gemm_streamed(), gemm_split(), gemm_fused_split(), gemm_rows(), gemm_integer(),
                        gemm_block_rows(), gemm_block_matrix(), gemm_block_streamed(), fallback()});
  return table;
}

std::span<const Variant> conv_table() {
  static const std::vector<Variant> table =
      table_of("conv", {conv_plain(), conv_matrix(), conv_packed(), conv_split(), conv_fused_split(), conv_strips(),
                        conv_stem(), conv_pointwise_plain(), conv_pointwise_matrix(),
                        conv_im2col_plain(), conv_im2col_matrix(), conv_depthwise(),
                        conv_depthwise_flat(), conv_direct(), conv_direct_weights(), fallback()});
  return table;
}

}  // namespace onegpu::planning
