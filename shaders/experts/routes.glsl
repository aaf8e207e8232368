// Makes a loop's tile one of routed experts: up to TILE_M slots that have the same expert. The loop
// itself knows nothing of that. It is planned as a product whose rows are those of all tiles that
// there can be, and the workgroups of tiles that turn out empty end at once.
#include "experts/routes.inc"

// `ids`, or the table that group.comp makes of it.
#define routes InputWords(args.residual).at

uint tile_expert, tile_rows;
shared uint tile_slots[TILE_M];
shared uint slots_of_expert[MOST_SCANNED_SLOTS / 32];  // A bit for each.

uint expert_of(uint slot) { return min(routes[slot], EXPERTS); }

// The expert's slots before that one.
uint rank_of(uint slot) {
  uint rank = bitCount(slots_of_expert[slot / 32] & ((1u << slot % 32) - 1));
  for (uint word = 0; word < slot / 32; ++word) rank += bitCount(slots_of_expert[word]);
  return rank;
}

// With few slots, each has a tile, and no pass is needed to group them. A slot whose rank is a
// multiple of TILE_M takes the next slots of its expert along.
bool scan_for_slots(uint first) {
  uint thread = gl_LocalInvocationID.x, slots = args.m / TILE_M;
  for (uint word = thread; word < slots_of_expert.length(); word += THREADS) slots_of_expert[word] = 0;
  barrier();
  tile_expert = expert_of(first);
  for (uint slot = thread; slot < slots; slot += THREADS) {
    if (expert_of(slot) == tile_expert) atomicOr(slots_of_expert[slot / 32], 1u << slot % 32);
  }
  barrier();
  uint first_rank = rank_of(first);
  if (first_rank % TILE_M != 0) return false;
  tile_rows = min(rank_of(slots - 1) + uint(expert_of(slots - 1) == tile_expert) - first_rank, TILE_M);
  for (uint slot = first + thread; slot < slots; slot += THREADS) {
    if ((slots_of_expert[slot / 32] >> slot % 32 & 1) == 0) continue;
    uint row = rank_of(slot) - first_rank;
    if (row < TILE_M) tile_slots[row] = slot;
  }
  barrier();
  return true;
}

bool look_up_slots(uint number) {
  uint entry = number * (ENTRY_HEADER_WORDS + TILE_M);
  tile_expert = routes[entry];
  tile_rows = routes[entry + 1];
  for (uint row = gl_LocalInvocationID.x; row < TILE_M; row += THREADS) {
    tile_slots[row] = routes[entry + ENTRY_HEADER_WORDS + row];
  }
  barrier();
  return tile_rows != 0;
}

// Beyond the tile's last row, that one is repeated.
uint slot_of(uint row) {
  return FINDING == OWN_SLOT ? tile.row : tile_slots[min(row - tile.row, tile_rows - 1)];
}

void store_zeros() {
  for (uint i = gl_LocalInvocationID.x; i < tile_rows * TILE_N; i += THREADS) {
    uint column = tile.column + i % TILE_N;
    uint index = slot_of(tile.row + i / TILE_N) * args.ldc + column;
    if (column < args.n) store_bits(OUTPUT_TYPE, args.c, index, 0);
  }
}

// Returns whether the tile has anything to multiply, which is the same in all threads.
bool locate_routed_tile() {
  locate_tile();
  if (FINDING == OWN_SLOT) {
    tile_expert = expert_of(tile.row);
    tile_rows = 1;
  } else if (FINDING == SCANNING) {
    if (!scan_for_slots(tile.row / TILE_M)) return false;
  } else {
    if (!look_up_slots(tile.row / TILE_M)) return false;
  }
  if (tile_expert == EXPERTS) {
    store_zeros();
    return false;
  }
  tile.b = advance(args.b, tile_expert, args.stride_b, U8);  // This stride counts bytes.
  return true;
}

// Every loop calls this from main(), so the workgroup ends here.
#define locate_tile() if (!locate_routed_tile()) return

#define stored_row(side, row) (side == A ? slot_of(row) / SLOTS_A_ROW : row)
