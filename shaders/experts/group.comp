#version 460
#extension GL_GOOGLE_include_directive : require
// Writes the table of tiles that routes.glsl reads. Each expert has a workgroup, and so have the ids
// that are out of range. An expert's first tile is its number plus the whole tiles that the slots of
// all earlier experts would fill. That leaves it room enough, so no workgroup waits for another.
// The order of an expert's slots is left to chance, since no sum depends on it.
#define WORDS_ONLY
#include "common/prelude.glsl"
#include "experts/routes.inc"
#include "experts/group.inc"

const uint AT_ONCE = 8;  // The loads that a thread has in flight.
const uint ENTRY_WORDS = ENTRY_HEADER_WORDS + TILE_M;

shared uint earlier_slots, own_slots;

// Beyond the last slot it is no expert's.
uint expert_of(uint slot) {
  uint id = InputWords(args.ids).at[min(slot, args.slots - 1)];
  return slot < args.slots ? min(id, EXPERTS) : ~0u;
}

void main() {
  uint expert = workgroup_number(), thread = gl_LocalInvocationID.x;
  if (thread == 0) earlier_slots = own_slots = 0;
  barrier();
  uint earlier = 0, own = 0;
  for (uint first = thread; first < args.slots; first += AT_ONCE * THREADS) {
    [[unroll]] for (uint i = 0; i < AT_ONCE; ++i) {
      uint other = expert_of(first + i * THREADS);
      earlier += uint(other < expert);
      own += uint(other == expert);
    }
  }
  if (earlier != 0) atomicAdd(earlier_slots, earlier);
  uint rank = 0;
  if (own != 0) rank = atomicAdd(own_slots, own);
  barrier();

  uint first_tile = expert + earlier_slots / TILE_M;
  uint tiles = (earlier_slots % TILE_M + own_slots) / TILE_M + 1;
  Words table = Words(advance(args.table, 4 * first_tile * ENTRY_WORDS));
  for (uint tile = thread; tile < tiles; tile += THREADS) {
    table.at[tile * ENTRY_WORDS] = expert;
    table.at[tile * ENTRY_WORDS + 1] = min(own_slots - min(tile * TILE_M, own_slots), TILE_M);
  }

  uint end = rank + own;
  for (uint first = thread; rank < end && first < args.slots; first += AT_ONCE * THREADS) {
    uint found = 0;
    [[unroll]] for (uint i = 0; i < AT_ONCE; ++i) {
      found |= uint(expert_of(first + i * THREADS) == expert) << i;
    }
    for (; found != 0; found &= found - 1, ++rank) {
      uint at = rank / TILE_M * ENTRY_WORDS + ENTRY_HEADER_WORDS + rank % TILE_M;
      table.at[at] = first + findLSB(found) * THREADS;
    }
  }
}
