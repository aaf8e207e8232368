// Packs a view as fragments. A workgroup takes the rows of one part by BLOCK_K through shared
// memory, from where its subgroups load the fragments. target_ld is k, padded with zeros.
#include "packing/fragments.inc"
#include "common/staged_block.glsl"
#include "common/packed_fragments.glsl"

const uint ORDER = ORDER_OF(SOURCE_LAYOUT);
const uint TURNS = (BLOCK_ROWS * BLOCK_K / CHUNK + THREADS - 1) / THREADS;
const uint FRAGMENT_ROWS = FOR_B != 0 ? FRAGMENT_N : FRAGMENT_M;
const uint FRAGMENTS_DOWN = BLOCK_ROWS / FRAGMENT_ROWS;
const uint ALL_FRAGMENTS = FRAGMENTS_DOWN * BLOCK_K / FRAGMENT_K;

shared uvec4 staged[STAGED_CHUNKS(BLOCK_ROWS, BLOCK_K, 1, ORDER)];

Block block() { return Block(BLOCK_ROWS, BLOCK_K, 1, CHUNK, ORDER); }

void stage_block(uvec2 origin) {
  View view = source();
  Step step = locate_any_step(view, origin.y);
  uvec4 chunks[TURNS];
  [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
    if (!has_turn(block(), turn)) continue;
    Place place = place_of(block(), turn);
    Row row = locate_any_row(view, origin.x + place.row);
#ifdef CONVERTS  // From a matrix of another type, whose chunks lie along k.
    vec4 low, high;
    load_matrix_octet(view, row, origin.y + place.k, low, high);
    chunks[turn] = narrow_octet(TARGET_TYPE, low, high);
#else
    chunks[turn] = load_any_chunk(view, row, step, place.k, 0, BLOCK_K);
#endif
  }
  [[unroll]] for (uint turn = 0; turn < TURNS; ++turn) {
    if (has_turn(block(), turn)) staged[staged_index(block(), place_of(block(), turn))] = chunks[turn];
  }
}

void store_fragment(Place place, uint start) {
  Chunks packed = Chunks(target());
  if (FOR_B != 0) {
    FragmentB fragment;
    LOAD_STAGED_B(fragment, staged, 0, block(), place)
    if (b_goes_by_lanes()) packed.at[start + gl_SubgroupInvocationID] = pack_b(fragment);
    else coopMatStore(fragment, packed.at, start, FRAGMENT_LINE, COLUMN_MAJOR);
  } else {
    FragmentA fragment;
    LOAD_STAGED_A(fragment, staged, 0, block(), place)
    if (a_goes_by_lanes()) packed.at[start + gl_SubgroupInvocationID] = pack_a(fragment);
    else coopMatStore(fragment, packed.at, start, FRAGMENT_LINE, ROW_MAJOR);
  }
}

void main() {
  uvec2 origin = locate_block(args.target_ld);
  stage_block(origin);
  barrier();

  const uint SUBGROUPS = THREADS / SUBGROUP;
  uint start = (origin.x * args.target_ld + origin.y * BLOCK_ROWS) / CHUNK;
  [[unroll]] for (uint first = 0; first < ALL_FRAGMENTS; first += SUBGROUPS) {
    uint number = first + gl_SubgroupID;
    if (ALL_FRAGMENTS % SUBGROUPS != 0 && number >= ALL_FRAGMENTS) continue;
    uvec2 at = uvec2(number % FRAGMENTS_DOWN, number / FRAGMENTS_DOWN);
    store_fragment(Place(at.x * FRAGMENT_ROWS, at.y * FRAGMENT_K, 0),
                   start + number * FRAGMENT_ROWS * FRAGMENT_LINE);
  }
}
