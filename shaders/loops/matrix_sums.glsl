// A subgroup's sums. Which lane holds which is the driver's secret, so they are stored by way of
// the includer's shared array, `staged`, which has chunks or words.

#ifdef STAGED_AS_WORDS
const uint STAGED_A_CHUNK = 4;
uint staged_word(uint chunk, uint word) { return staged[4 * chunk + word]; }
uvec4 staged_chunk(uint at) {
  return uvec4(staged_word(at, 0), staged_word(at, 1), staged_word(at, 2), staged_word(at, 3));
}
#else
const uint STAGED_A_CHUNK = 1;
#define staged_word(chunk, word) staged[chunk][word]
#define staged_chunk(at) staged[at]
#endif

FragmentSums sums[FRAGMENTS_M][FRAGMENTS_N];

void clear_sums() {
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) sums[i][j] = FragmentSums(Sum(0));
  }
}

// Neighbouring lanes store neighbouring quads, or elements where the output's quads are unaligned.
const uint SPAN = OUTPUT_ALIGNED != 0 ? 4 : 1;
const uint EVEN_SPANS = (PART_N & -PART_N) / SPAN;
const uint LANES_ACROSS = EVEN_SPANS < SUBGROUP ? EVEN_SPANS : SUBGROUP;
const uint LANES_DOWN = SUBGROUP / LANES_ACROSS;

const uint PATCH_ROWS = TILE_M < FRAGMENT_M ? TILE_M : FRAGMENT_M;
const uint PATCH_TURNS = (PATCH_ROWS + LANES_DOWN - 1) / LANES_DOWN;

// Where subgroups share k out, they read each other's patches.
void patch_barrier() {
  if (PARTS_K > 1) barrier();
  else subgroupBarrier();
}

uvec4 read_patch(uint at, uint column) {
  return SPAN == 4 ? staged_chunk(at) : uvec4(staged_word(at, column % 4));
}

// The subgroups that have the first part of k add the other parts' sums to their own.
uvec4 read_sums(uint at, uint column) {
  if (part_origin().z != 0) return uvec4(0);
  uvec4 total = read_patch(at, column);
  [[unroll]] for (uint part = 1; part < PARTS_K; ++part) {
    total = add_sums(total, read_patch(at + part * PARTS_M * PARTS_N * ONE_PATCH, column));
  }
  return total;
}

void store_patch(uint start, uvec2 origin) {
  uint top = gl_SubgroupInvocationID / LANES_ACROSS;
  for (uint left = 0; left < PART_N; left += LANES_ACROSS * SPAN) {
    uint column = left + gl_SubgroupInvocationID % LANES_ACROSS * SPAN;
    // All are read before the barrier, or each would wait for its own read inside its own test.
    uvec4 values[PATCH_TURNS];
    [[unroll]] for (uint turn = 0; turn < PATCH_TURNS; ++turn) {
      uint row = turn * LANES_DOWN + (LANES_DOWN > PATCH_ROWS ? top % PATCH_ROWS : top);
      values[turn] = read_sums(start + row * PATCH_LINE + column / 4, column);
    }
    patch_barrier();
    Quad quad = output_quad(origin.y + column);
    [[unroll]] for (uint turn = 0; turn < PATCH_TURNS; ++turn) {
      if ((LANES_DOWN > PATCH_ROWS && top >= PATCH_ROWS) || part_origin().z != 0) continue;
      Line row = output_row(origin.x + turn * LANES_DOWN + top);
      if (OUTPUT_ALIGNED != 0) store_sums(row, quad, values[turn]);
      else store_sum(row, quad.at[0], values[turn].x);
    }
  }
}

void store_all_sums() {
  uvec2 origin = uvec2(tile.row, tile.column) + part_origin().xy;
  uint start = gl_SubgroupID * ONE_PATCH;
  [[dont_unroll]] for (uint number = 0; number * FRAGMENT_M < min(PART_M, TILE_M); ++number) {
    // Indexing the sums by a variable would move them out of registers.
    [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
      [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
        uint at = (start + j * FRAGMENT_N / 4) * STAGED_A_CHUNK;
        if (i == number) coopMatStore(sums[i][j], staged, at, PATCH_LINE * STAGED_A_CHUNK, ROW_MAJOR);
      }
    }
    patch_barrier();
    store_patch(start, origin + uvec2(number * FRAGMENT_M, 0));
  }
}
