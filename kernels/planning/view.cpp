#include "planning/view.hpp"

namespace onegpu::planning {

double View::bytes() const {
  return static_cast<double>(bytes_of(type, k) * planes) * static_cast<double>(rows * matrices) /
         static_cast<double>(repeats);
}

View stored(View view) {
  const std::uint64_t line = view.layout == ALONG_K ? view.k : view.rows;
  const std::uint64_t steps = (view.ld | view.stride | line) * size_of(view.type);
  view.aligned = is_block(view.type) || (view.address.offset | steps) % chunk_bytes == 0;
  return view;
}

View along_k(View view) {
  if (view.layout % KIND_STEP == ALONG_ROWS) {
    view.layout += ACROSS_ROWS - ALONG_ROWS;
    view.aligned = false;
  }
  return view;
}

Blocks blocks_of(const View& view) {
  const DType type = view.type;
  const TypeTraits& block = traits(type);
  // The bytes that hold 32 weights hold no others, or also those 32 further on, or those 32, 64
  // and 96 further on.
  const bool in_nibbles = type == DType::q4_k || type == DType::q5_k;
  const std::uint32_t span = block.block_elements == 32 ? 32 : in_nibbles ? 64 : 128;
  return {.BLOCK_TYPE = type,
          .BLOCK_WEIGHTS = block.block_elements,
          .BLOCK_BYTES = block.block_bytes,
          .RUN_SPAN = span,
          .ROWS_ALIGNED = (view.address.offset | view.ld | view.stride) % chunk_bytes == 0};
}

}  // namespace onegpu::planning
