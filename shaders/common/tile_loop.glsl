// The loop over k that plain and matrix arithmetic share. While one tile is multiplied out of
// shared memory, the next are on their way into registers. The includer defines
//   SLICES, the steps of one tile;
//   stage(side, set, copy), from a set of fetched registers to shared memory;
//   load_slice(copy, slice, slot), from there to registers; and multiply_slice(slot, half).

// Whatever alternates does so between two written-out steps, so that its index is a constant.
const uint STEPS_AT_ONCE = BUFFERS * FETCHES > 1 ? 2 : 1 + AHEAD * (SLICES % 2);

void fetch_both(uint set, uint k) {
  // Past the end, whole tiles fetch the last one again, which needs no test of each chunk.
  if (WHOLE_K != 0) k = min(k, tile.k_end - TILE_K);
  fetch(A, set, k);
  fetch(B, set, k);
}

// Moves the tile at `k` to shared memory, and fetches another into the registers that it leaves.
void turn_tile(uint parity, uint k) {
  stage(A, parity % FETCHES, parity % BUFFERS);
  stage(B, parity % FETCHES, parity % BUFFERS);
  fetch_both(parity % FETCHES, k + FETCHES * TILE_K);
}

uint slot_of(uint parity, uint slice) { return (parity * SLICES + slice) % 2 * AHEAD; }

void multiply_tile(uint parity, uint k) {
  bool early = BUFFERS == 2 && (EXPERIMENT & 16) != 0;
  if (early) turn_tile(1 - parity, k + TILE_K);
  // Some drivers never unroll a loop that holds a barrier, so this one has none.
  [[unroll]] for (uint slice = 0; slice + AHEAD < SLICES; ++slice) {
    load_slice(parity % BUFFERS, slice + AHEAD, slot_of(parity, slice + AHEAD));
    multiply_slice(slot_of(parity, slice), 0);
    multiply_slice(slot_of(parity, slice), 1);
  }
  // With AHEAD, the last slice is in registers by now, and its work covers the waits.
  if (BUFFERS == 1) barrier();
  if (!early) turn_tile(1 - parity, k + TILE_K);
  if (AHEAD != 0 && (EXPERIMENT & 8) == 0) multiply_slice(slot_of(parity, SLICES - 1), 0);
  barrier();
  if (AHEAD != 0) {
    load_slice((1 - parity) % BUFFERS, 0, slot_of(parity, SLICES));
    if ((EXPERIMENT & 8) != 0) multiply_slice(slot_of(parity, SLICES - 1), 0);
    multiply_slice(slot_of(parity, SLICES - 1), 1);
  }
}

void multiply_tiles() {
  prepare_fetching(A, tile.row);
  prepare_fetching(B, tile.column);
  [[unroll]] for (uint set = 0; set < FETCHES; ++set) fetch_both(set, tile.k_begin + set * TILE_K);
  turn_tile(0, tile.k_begin);
  barrier();
  if (AHEAD != 0) load_slice(0, 0, 0);

  uint k = tile.k_begin;
  [[dont_unroll]] for (; k + (STEPS_AT_ONCE - 1) * TILE_K < tile.k_end; k += STEPS_AT_ONCE * TILE_K) {
    multiply_tile(0, k);
    if (STEPS_AT_ONCE == 2) multiply_tile(1, k + TILE_K);
  }
  if (STEPS_AT_ONCE == 2 && k < tile.k_end) multiply_tile(0, k);
}
