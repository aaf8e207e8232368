// The loop over k that plain and matrix arithmetic share. While one tile is multiplied out of
// shared memory, the next is on its way into registers. The includer defines
//   SLICES, the steps of one tile;
//   stage(side, copy), from the fetched registers to shared memory;
//   load_slice(copy, slice, slot), from there to registers; and multiply_slice(slot).

void fetch_both(uint k) {
  fetch(A, k);
  fetch(B, k);
}

// Puts the fetched tile into shared memory and starts to fetch the one at `k`.
void turn_tile(uint copy, uint k) {
  stage(A, copy);
  stage(B, copy);
  fetch_both(k);
  barrier();
}

void multiply_tiles() {
  prepare_fetching(A, tile.row);
  prepare_fetching(B, tile.column);
  fetch_both(tile.k_begin);
  uint copy = 0;
  turn_tile(copy, tile.k_begin + TILE_K);
  if (AHEAD != 0) load_slice(copy, 0, 0);

  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
      if (AHEAD == 0) {
        load_slice(copy, slice, 0);
        multiply_slice(0);
      }
      // With AHEAD, the last slice is in registers already, and its work covers the turn.
      if (slice == SLICES - 1) {
        if (BUFFERS == 1) barrier();
        copy ^= BUFFERS - 1;
        turn_tile(copy, k + 2 * TILE_K);
      }
      if (AHEAD != 0) {
        load_slice(copy, (slice + 1) % SLICES, (slice + 1) % 2);
        multiply_slice(slice % 2);
      }
    }
  }
}
