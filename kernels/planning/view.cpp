#include "planning/view.hpp"

namespace onegpu::planning {

double View::bytes() const {
  return static_cast<double>(bytes_of(type, k) * planes) * static_cast<double>(rows * matrices) /
         static_cast<double>(repeats);
}

View stored(View view) {
  const std::uint64_t line = view.layout == k_contiguous ? view.k : view.rows;
  const std::uint64_t steps = (view.ld | view.stride | line) * size_of(view.type);
  view.aligned = is_block(view.type) || (view.address.offset | steps) % chunk_bytes == 0;
  return view;
}

View along_k(View view) {
  if (view.layout.order == Order::along_rows) {
    view.layout.order = Order::across_rows;
    view.aligned = false;
  }
  return view;
}

Blocks blocks_of(const View& view) {
  const DType type = view.type;
  const TypeTraits& block = traits(type);
  return {.BLOCK_TYPE = type,
          .BLOCK_WEIGHTS = block.block_elements,
          .BLOCK_BYTES = block.block_bytes,
          .RUN_SPAN = block.coding.span,
          .ROWS_ALIGNED = (view.address.offset | view.ld | view.stride) % chunk_bytes == 0,
          .LINEAR_CODES = block.coding.levels == Levels::linear,
          .CODE_BOOK_WORDS = block.coding.code_book_words,
          .SCALES_IN_F16 = block.coding.scales_in_f16,
          .SCALE_SPAN = block.coding.scale_span,
          .HAS_MINIMUMS = block.coding.has_minimums,
          .E2M1_CODES = block.coding.levels == Levels::e2m1};
}

}  // namespace onegpu::planning
