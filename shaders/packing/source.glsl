// The operand of a packing pass, and which part of it this workgroup has.
#include "packing/packing.inc"
#include "loaders/view.glsl"

const uint SOURCE_CHUNK = CHUNK_OF(SOURCE_TYPE);

uint matrix_number;  // In the batch.

View source() {
  return View(advance(args.source, matrix_number, args.source_stride, SOURCE_TYPE), args.rows,
              args.k, args.source_ld, SOURCE_TYPE, SOURCE_LAYOUT, 1, SOURCE_ALIGNED != 0, false);
}

uvec2 target() { return advance(args.target, matrix_number, args.target_stride, TARGET_TYPE); }

uint range_index(uint row) { return matrix_number * args.rows + row; }

// Returns the workgroup's first row and first k. Neighbours in number are neighbours in memory.
uvec2 locate_block(uint k_end) {
  uint down = divide_up(args.rows, BLOCK_ROWS);
  uint along = divide_up(k_end, BLOCK_K);
  uint number = workgroup_number() % (down * along);
  matrix_number = workgroup_number() / (down * along);
  uvec2 block = SOURCE_LAYOUT == ALONG_K ? uvec2(number / along, number % along)
                                         : uvec2(number % down, number / down);
  return block * uvec2(BLOCK_ROWS, BLOCK_K);
}
