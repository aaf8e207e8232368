// How the subgroups share a tile out. Each holds PART_M x PART_N sums over PART_K of every step.

const uint FRAGMENTS_M = PART_M / FRAGMENT_M;
const uint FRAGMENTS_N = PART_N / FRAGMENT_N;
// A tile may have fewer rows than a fragment. The sums of the others are never stored.
const uint PARTS_M = (TILE_M + PART_M - 1) / PART_M;
const uint PARTS_N = TILE_N / PART_N;
const uint PARTS_K = TILE_K / PART_K;

// Sums leave through shared memory in patches, a row of fragments at a time.
const uint PATCH_LINE = PART_N / 4 + 1;
const uint ONE_PATCH = FRAGMENT_M * PATCH_LINE;
const uint PATCH_CHUNKS = THREADS / SUBGROUP * ONE_PATCH;

// Of the subgroup's part within the tile, as (row, column, k).
uvec3 part_origin() {
  uint layer = PARTS_K == 1 ? 0 : gl_SubgroupID / (PARTS_M * PARTS_N);
  uint part = gl_SubgroupID - layer * PARTS_M * PARTS_N;
  return uvec3(part % PARTS_M * PART_M, part / PARTS_M * PART_N, layer * PART_K);
}
