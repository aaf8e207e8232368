// The loop over k that plain and matrix arithmetic share. While one tile is multiplied out of
// shared memory, the next is on its way into registers. A second shared buffer would save a
// barrier, but measures slower. The includer defines
//   SLICES, the steps of one tile, an even number with AHEAD;
//   stage(side), from the fetched registers to shared memory;
//   load_slice(slice, slot), from there to registers; and multiply_slice(slot, half).

void stage_both() {
  stage(A);
  stage(B);
}

void fetch_both(uint k) {
  // Past the end, whole tiles fetch the last one again, which spares a test for each chunk.
  if (AHEAD != 0 && WHOLE_K != 0) k = min(k, tile.k_end - TILE_K);
  fetch(A, k);
  fetch(B, k);
}

void multiply_tiles() {
  prepare_fetching(A, tile.row);
  prepare_fetching(B, tile.column);
  fetch_both(tile.k_begin);
  stage_both();
  fetch_both(tile.k_begin + TILE_K);
  barrier();
  if (AHEAD != 0) load_slice(0, 0);

  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    // Some drivers never unroll a loop that holds a barrier, so this one has none.
    [[unroll]] for (uint slice = 0; slice + AHEAD < SLICES; ++slice) {
      load_slice(slice + AHEAD, (slice + 1) % 2 * AHEAD);
      multiply_slice(slice % 2 * AHEAD, 0);
      multiply_slice(slice % 2 * AHEAD, 1);
    }
    if (AHEAD == 0 && k + TILE_K >= tile.k_end) break;
    // With AHEAD, the last slice is in registers by now, and its work covers both waits.
    barrier();
    stage_both();
    if (LATE_FETCH == 0) fetch_both(k + 2 * TILE_K);
    if (AHEAD != 0) multiply_slice(1, 0);
    barrier();
    if (AHEAD != 0) load_slice(0, 0);
    if (LATE_FETCH != 0) fetch_both(k + 2 * TILE_K);
    if (AHEAD != 0) multiply_slice(1, 1);
  }
}
