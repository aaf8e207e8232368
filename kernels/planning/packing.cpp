#include "planning/packing.hpp"

#include <algorithm>
#include <bit>
#include <string>
#include <utility>

#include "onegpu/detail/rounding.hpp"

namespace onegpu::planning {
namespace {

/// A row of up to so many terms is still in the cache when its range is known.
constexpr std::uint64_t longest_cached_row = 8192;

/// What one workgroup takes of an operand.
struct Block {
  std::uint64_t rows, k;
};

Dispatch block_dispatch(const Draft& draft, std::string shader, const View& source,
                        PackingPass pass, Block block) {
  pass.BLOCK_ROWS = block.rows;
  pass.BLOCK_K = block.k;
  const std::uint64_t blocks = divide_up(source.rows, block.rows) * divide_up(source.k, block.k);
  return make_dispatch(std::move(shader), blocks * source.matrices,
                       draft.execution(packing_threads), pass);
}

double copy_cycles(const Draft& draft, const View& source, const View& target) {
  return draft.cost().streaming(source.bytes() + target.bytes());
}

Address allocate_ranges(Draft& draft, const View& matrix) {
  require_within("the number of rows to scale", matrix.rows * matrix.matrices,
                 max_indexed_bytes / range_bytes);
  return allocate_for(draft, matrix, matrix.rows * range_bytes);
}

/// One pass finds the ranges and writes the planes.
void scale_short_rows(Draft& draft, const View& matrix, Packed& packed) {
  constexpr std::uint64_t rows = 4;
  packed.ranges = allocate_ranges(draft, matrix);
  PackingPass pass = packing_interface(matrix, packed.view, packed.ranges);
  pass.BLOCK_ROWS = rows;
  const auto threads =
      std::clamp<std::uint64_t>(std::bit_floor(rows * matrix.k / 16), packing_threads,
                                std::bit_floor(draft.device().max_workgroup_invocations));
  packed.passes.push_back(
      {make_dispatch("packing/scaled_rows", divide_up(matrix.rows, rows) * matrix.matrices,
                     draft.execution(threads), pass),
       copy_cycles(draft, matrix, packed.view)});
}

}  // namespace

Product add_packing(Draft& draft, Product product, const Packed& a, const Packed& b) {
  for (std::size_t step = 0; step < std::max(a.passes.size(), b.passes.size()); ++step) {
    bool follows_other_side = false;
    for (const Packed* side : {&a, &b}) {
      if (step >= side->passes.size()) continue;
      Pass pass = side->passes[step];
      if (side->view.constant) {
        draft.add_preparation(std::move(pass));
      } else {
        pass.dispatch.independent = std::exchange(follows_other_side, true);
        draft.add(std::move(pass));
      }
    }
  }
  product.a = a.view;
  product.b = b.view;
  if (a.ranges && b.ranges) {
    product.epilogue.scaling = Scaling::scaled_sums;
    product.epilogue.row_scaling = *a.ranges;
    product.epilogue.column_scaling = *b.ranges;
  }
  return product;
}

Packed as_planes(Draft& draft, const View& matrix, const Form& form) {
  Packed packed{allocate_planes(draft, matrix, form, matrix.rows, matrix.k)};
  const bool contiguous = matrix.layout == k_contiguous;
  if (form.scaled && contiguous && matrix.k <= longest_cached_row) {
    scale_short_rows(draft, matrix, packed);
    return packed;
  }
  if (form.scaled) find_ranges(draft, matrix, packed);
  const std::uint64_t rows = contiguous ? 8 : form.order == Order::along_k ? 16 : packing_threads;
  packed.passes.push_back(
      {block_dispatch(draft, "packing/planes", matrix,
                      packing_interface(along_k(matrix), packed.view, packed.ranges),
                      {rows, packing_threads / rows * chunk_of(form.type)}),
       copy_cycles(draft, matrix, packed.view)});
  return packed;
}

Product with_weights_decoded(Draft& draft, Product product, DType type) {
  const View& blocks = product.b;
  if (!is_block(blocks.type)) return product;
  View dense = blocks;
  dense.type = type;
  dense.ld = blocks.k;
  dense.stride = blocks.matrices > 1 ? blocks.rows * blocks.k : 0;
  dense.address = allocate_for(draft, blocks, blocks.rows * bytes_of(type, blocks.k));
  constexpr Block block{16, 256};  // A run of 32 weights for each thread.
  const char* shader = type == DType::f32 ? "packing/decode_words" : "packing/decode";
  Dispatch dispatch =
      block_dispatch(draft, shader, blocks, packing_interface(blocks, dense), block);
  write(blocks_of(blocks), dispatch);
  const Packed decoded{dense, {{std::move(dispatch), copy_cycles(draft, blocks, dense)}}};
  return add_packing(draft, product, {product.a}, decoded);
}

Address allocate_for(Draft& draft, const View& source, std::uint64_t matrix_bytes) {
  require_within("the size of a packed operand, in bytes,", matrix_bytes, max_indexed_bytes);
  const std::uint64_t bytes = matrix_bytes * source.matrices;
  return source.constant ? draft.allocate_prepared(bytes) : draft.allocate(bytes);
}

View allocate_planes(Draft& draft, const View& source, const Form& form, std::uint64_t rows,
                     std::uint64_t k) {
  const bool in_rows = form.order == Order::along_k;
  const std::uint64_t chunk = chunk_of(form.type);
  const std::uint64_t ld = in_rows ? round_up(k, 8 * chunk) * form.planes : round_up(rows, 8);
  const std::uint64_t elements = ld * (in_rows ? rows : round_up(k, chunk) * form.planes);
  return {.address = allocate_for(draft, source, bytes_of(form.type, elements)),
          .type = form.type,
          .layout = matrix_in(form.order),
          .rows = rows,
          .k = k,
          .matrices = source.matrices,
          .ld = ld,
          .stride = source.matrices > 1 ? elements : 0,
          .planes = form.planes,
          .aligned = true,
          .constant = source.constant};
}

void find_ranges(Draft& draft, const View& matrix, Packed& packed) {
  packed.ranges = allocate_ranges(draft, matrix);
  const std::uint64_t count = matrix.rows * matrix.matrices;
  packed.passes.push_back({make_dispatch(
      "packing/clear_ranges", divide_up(count, packing_threads), draft.execution(packing_threads),
      ClearRangesPass{.ranges = *packed.ranges, .count = count})});
  const Block block = matrix.layout == k_contiguous ? Block{4, 1024} : Block{32, 128};
  packed.passes.push_back(
      {block_dispatch(draft, "packing/ranges", matrix,
                      packing_interface(along_k(matrix), matrix, packed.ranges), block),
       draft.cost().streaming(matrix.bytes())});
}

PackingPass packing_interface(const View& source, const View& target,
                              const std::optional<Address>& ranges) {
  return {.SOURCE_TYPE = source.type,
          .SOURCE_LAYOUT = source.layout.bits(),
          .SOURCE_ALIGNED = source.aligned,
          .TARGET_TYPE = target.type,
          .TARGET_PLANES = target.planes,
          .SCALES = ranges.has_value(),
          .TARGET_ORDER = target.layout.order,
          .source = source.address,
          .target = target.address,
          // An address that is not used still names an operand, which must then be there.
          .ranges = ranges.value_or(source.address),
          .rows = source.rows,
          .k = source.k,
          .source_ld = source.ld,
          .source_stride = source.stride,
          .target_ld = target.ld,
          .target_stride = target.stride};
}

}  // namespace onegpu::planning
