// The loop over k that plain and matrix arithmetic share. While one tile is multiplied out of
// shared memory, the next is on its way into registers. A second shared buffer would save a
// barrier, but leave room for fewer workgroups. The includer defines
//   SLICES, the steps of one tile, an even number with AHEAD;
//   stage(side, bank), from the fetched registers to shared memory;
//   load_slice(slice, slot), from there to registers; and multiply_slice(slot, half).

const bool STOPS_EARLY = AHEAD == 0 || EARLY_EXIT != 0;

void stage_both(uint bank) {
  stage(A, bank);
  stage(B, bank);
}

void fetch_both(uint k, uint bank) {
  if (AHEAD != 0) k = fetchable(k);
  fetch(A, k, bank);
  fetch(B, k, bank);
}

// Some drivers never unroll a loop that holds a barrier, so this one has none.
void multiply_staged() {
  [[unroll]] for (uint slice = 0; slice + AHEAD < SLICES; ++slice) {
    load_slice(slice + AHEAD, (slice + 1) % 2 * AHEAD);
    multiply_slice(slice % 2 * AHEAD, 0);
    multiply_slice(slice % 2 * AHEAD, 1);
  }
}

// With AHEAD, the last slice is in registers by now, and its work covers both waits.
void replace_staged(uint k, uint bank) {
  barrier();
  stage_both(bank);
  if (LATE_FETCH == 0) fetch_both(k + (2 + DEEP_FETCH) * TILE_K, bank);
  if (AHEAD != 0 && LATE_SLICE == 0) multiply_slice(1, 0);
  barrier();
  if (AHEAD != 0) load_slice(0, 0);
  if (LATE_FETCH != 0) fetch_both(k + (2 + DEEP_FETCH) * TILE_K, bank);
  if (AHEAD != 0 && LATE_SLICE != 0) multiply_slice(1, 0);
  if (AHEAD != 0) multiply_slice(1, 1);
}

void multiply_tiles() {
  prepare_fetching(A, tile.row);
  prepare_fetching(B, tile.column);
  fetch_both(tile.k_begin, DEEP_FETCH);
  if (DEEP_FETCH != 0) fetch_both(tile.k_begin + TILE_K, 0);
  stage_both(DEEP_FETCH);
  fetch_both(tile.k_begin + (1 + DEEP_FETCH) * TILE_K, DEEP_FETCH);
  barrier();
  if (AHEAD != 0) load_slice(0, 0);

  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += (1 + DEEP_FETCH) * TILE_K) {
    multiply_staged();
    if (STOPS_EARLY && k + TILE_K >= tile.k_end) break;
    replace_staged(k, 0);
    if (DEEP_FETCH == 0) continue;
    // A bank must be a constant to stay in registers, so the second has a step of its own.
    if (k + TILE_K >= tile.k_end) break;
    multiply_staged();
    if (STOPS_EARLY && k + 2 * TILE_K >= tile.k_end) break;
    replace_staged(k + TILE_K, DEEP_FETCH);
  }
  if (AHEAD != 0 && EARLY_EXIT != 0) {
    multiply_slice(1, 0);
    multiply_slice(1, 1);
  }
}
