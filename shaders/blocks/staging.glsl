// Brings a tile of block-quantised weights into shared memory, as A's type.
#include "blocks/narrowing.glsl"
#include "blocks/run_tile.glsl"

void prepare_b() { prepare_decoding(); }

uvec2 quad_in_order(Codes codes, uint quad) {
  return reordered(A_TYPE, narrow_quad(codes, quad));
}

void stage_b(uint start) {
  [[unroll]] for (uint turn = 0; turn < RUN_TURNS; ++turn) {
    if (!has_turn(TILE_RUNS, turn)) continue;
    uvec2 place = run_place(turn);
    Codes codes = unpack_fetched_run(turn);
    [[unroll]] for (uint octet = 0; octet < 4; ++octet) {
      uint at = staged_index(block_of(B), Place(place.x, octet_k(place.y, octet), 0));
      staged[start + at] = uvec4(quad_in_order(codes, 2 * octet), quad_in_order(codes, 2 * octet + 1));
    }
  }
}
