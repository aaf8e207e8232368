#include "families/families.hpp"

#include <array>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

namespace onegpu::planning {
namespace {

/// A released name outlives its tile. The successor takes every problem that the tile took.
struct Retired {
  std::string_view operation, name, successor;
};

constexpr auto retired = std::to_array<Retired>({
    {"gemm", "matrix-32x64x128", "matrix-16x64x128"},
    {"gemm", "packed-128x128x32", "matrix-128x128x32"},
    {"gemm", "packed-64x128x64", "matrix-64x128x64"},
    {"gemm", "fragments-128x256x32", "fragments-128x128x32"},
    {"gemm", "streamed-192x80x64", "streamed-256x64x64"},
    {"gemm", "streamed-128x64x64", "streamed-256x64x64"},
    {"conv", "plain-128x128x8", "plain-64x128x8"},
    {"conv", "packed-96x160x32", "packed-96x128x32"},
    {"conv", "pointwise-plain-128x128x8", "plain-64x128x8"},
    {"conv", "pointwise-plain-64x128x8", "plain-64x128x8"},
    {"conv", "pointwise-matrix-128x128x32", "pointwise-matrix-64x64x32"},
    {"conv", "pointwise-matrix-64x128x32", "pointwise-matrix-64x64x32"},
});

std::vector<std::string> former_names_of(std::string_view operation, std::string_view variant) {
  std::vector<std::string> names;
  for (const Retired& row : retired) {
    if (row.operation == operation && row.successor == variant) names.emplace_back(row.name);
  }
  return names;
}

std::vector<Variant> table_of(
    const std::string& operation,
    std::initializer_list<std::reference_wrapper<const Family>> families) {
  std::vector<Variant> table;
  for (const Family& family : families) {
    for (const Tile& tile : family.tiles()) {
      const std::string name = family.variant_name(tile);
      table.push_back(
          {&family, tile, name, operation + "/" + name, former_names_of(operation, name)});
    }
  }
  return table;
}

}  // namespace

std::span<const Variant> gemm_table() {
  static const std::vector<Variant> table =
      table_of("gemm", {gemm_plain(), gemm_matrix(), gemm_fragments(), gemm_streamed(),
                        gemm_split(), gemm_fused_split(), gemm_rows(), gemm_integer(),
                        gemm_block_rows(), gemm_block_matrix(), gemm_block_streamed(), fallback()});
  return table;
}

std::span<const Variant> conv_table() {
  static const std::vector<Variant> table = table_of(
      "conv", {conv_plain(), conv_matrix(), conv_packed(), conv_split(), conv_fused_split(),
               conv_strips(), conv_stem(), conv_pointwise_plain(), conv_pointwise_matrix(),
               conv_im2col_plain(), conv_im2col_matrix(), conv_depthwise(), conv_depthwise_flat(),
               conv_direct(), conv_direct_weights(), fallback()});
  return table;
}

}  // namespace onegpu::planning
