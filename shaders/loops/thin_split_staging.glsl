// Brings the operands of gemm/thin_split.comp into shared memory, in octets: two quads of f32, which
// are staged as one chunk of high parts and one of low parts.
//
// All threads stage a whole step of the thin side. Each subgroup has rows of the wide side to
// itself, and keeps a whole step of them in registers. They pass through a small buffer of its own,
// a piece at a time, so the loads in flight are not limited by the shared memory.
#include "common/staged_block.glsl"
#include "loops/matrix_parts.glsl"
#include "loops/peaks.glsl"

const uint OWN_ROWS = THIN == A ? PART_N : PART_M;
const uint THIN_ORDER = THIN == A ? A_ORDER : B_ORDER;
const uint WIDE_ORDER = THIN == A ? B_ORDER : A_ORDER;

// So many terms are multiplied at a time. They make two pieces, each of whole cache lines.
const uint ROUND_K = 32;
const uint PIECE_ROWS = WIDE_ORDER == ROW_BY_ROW ? OWN_ROWS / 2 : OWN_ROWS;
const uint PIECE_K = WIDE_ORDER == ROW_BY_ROW ? ROUND_K : ROUND_K / 2;
const uint PIECES = 2 * TILE_K / ROUND_K;
const uint THIN_TURNS = (THIN_ROWS * TILE_K / 8 + THREADS - 1) / THREADS;
const uint WIDE_TURNS = PIECE_ROWS * PIECE_K / 8 / SUBGROUP;

// The low parts follow the high ones along k.
const uint THIN_CHUNKS = STAGED_CHUNKS(THIN_ROWS, 2 * TILE_K, 1, THIN_ORDER);
const uint PIECE_CHUNKS = STAGED_CHUNKS(PIECE_ROWS, 2 * PIECE_K, 1, WIDE_ORDER);
const uint STAGED_TILES = THIN_CHUNKS + THREADS / SUBGROUP * PIECE_CHUNKS;
shared uvec4 staged[STAGED_TILES > PATCH_CHUNKS ? STAGED_TILES : PATCH_CHUNKS];

Row thin_rows[THIN_TURNS][2];
Row wide_rows[2][WIDE_TURNS][2];  // For the two pieces of a round.
uvec4 thin_octets[THIN_TURNS][2];
uvec4 wide_octets[PIECES][WIDE_TURNS][2];
float scales[2];  // Of this step, by side.

Block thin_terms() { return Block(THIN_ROWS, TILE_K, 1, 8, THIN_ORDER); }

Block staged_block(uint side) {
  return side == THIN ? Block(THIN_ROWS, 2 * TILE_K, 1, CHUNK, THIN_ORDER)
                      : Block(PIECE_ROWS, 2 * PIECE_K, 1, CHUNK, WIDE_ORDER);
}

uint start_of(uint side) { return side == THIN ? 0 : THIN_CHUNKS + gl_SubgroupID * PIECE_CHUNKS; }

// These two are (rows, k).
uvec2 piece_origin(uint piece) {
  if (WIDE_ORDER == ROW_BY_ROW) return uvec2(piece % 2 * PIECE_ROWS, piece / 2 * PIECE_K);
  return uvec2(0, piece * PIECE_K);
}

uvec2 to_quad(uint order, uint quad) {
  return order == ROW_BY_ROW ? uvec2(0, 4 * quad) : uvec2(4 * quad, 0);
}

Place place_in_piece(uint turn) {
  const uint WIDTH = (WIDE_ORDER == ROW_BY_ROW ? PIECE_K : PIECE_ROWS) / 8;
  uvec2 at = deal(turn, spread_over_banks(gl_SubgroupInvocationID, SUBGROUP, WIDTH), SUBGROUP, WIDTH);
  return WIDE_ORDER == ROW_BY_ROW ? Place(at.y, 8 * at.x, 0) : Place(8 * at.x, at.y, 0);
}

void prepare_fetching() {
  [[unroll]] for (uint i = 0; i < 2 * THIN_TURNS; ++i) {
    uint row = place_of(thin_terms(), i / 2).row + to_quad(THIN_ORDER, i % 2).x;
    thin_rows[i / 2][i % 2] = locate_row(THIN, first_row_of(THIN) + row);
  }
  uint top = first_row_of(WIDE) + gl_SubgroupID * OWN_ROWS;
  [[unroll]] for (uint i = 0; i < 4 * WIDE_TURNS; ++i) {
    uint piece = i / 2 / WIDE_TURNS, turn = i / 2 % WIDE_TURNS;
    uint row = piece_origin(piece).x + place_in_piece(turn).row + to_quad(WIDE_ORDER, i % 2).x;
    wide_rows[piece][turn][i % 2] = locate_row(WIDE, top + row);
  }
}

void fetch_thin(uint k) {
  Step step = locate_step(THIN, fetchable(k));
  [[unroll]] for (uint i = 0; i < 2 * THIN_TURNS; ++i) {
    uint turn = i / 2, quad = i % 2;
    uint own_k = place_of(thin_terms(), turn).k + to_quad(THIN_ORDER, quad).y;
    thin_octets[turn][quad] = uvec4(0);
    if (!has_turn(thin_terms(), turn)) continue;
    thin_octets[turn][quad] = load_chunk(THIN, thin_rows[turn][quad], step, own_k, 0);
  }
}

void fetch_piece(uint k, uint piece) {
  Step step = locate_step(WIDE, fetchable(k) + piece_origin(piece).y);
  [[unroll]] for (uint i = 0; i < 2 * WIDE_TURNS; ++i) {
    uint turn = i / 2, quad = i % 2;
    uint own_k = place_in_piece(turn).k + to_quad(WIDE_ORDER, quad).y;
    wide_octets[piece][turn][quad] = load_chunk(WIDE, wide_rows[piece % 2][turn][quad], step, own_k, 0);
  }
}

void stage_octet(uint side, Place place, uvec4 quads[2]) {
  Block block = staged_block(side);
  uint at = start_of(side) + staged_index(block, place);
  uvec4 parts[2] = split_scaled_octet(quads, scales[side]);
  staged[at] = parts[0];
  staged[at + staged_index(block, Place(0, block.k / 2, 0))] = parts[1];
}

void stage_thin() {
  [[unroll]] for (uint turn = 0; turn < THIN_TURNS; ++turn) {
    if (!has_turn(thin_terms(), turn)) continue;
    stage_octet(THIN, place_of(thin_terms(), turn), thin_octets[turn]);
  }
}

void stage_piece(uint piece) {
  [[unroll]] for (uint turn = 0; turn < WIDE_TURNS; ++turn) {
    stage_octet(WIDE, place_in_piece(turn), wide_octets[piece][turn]);
  }
}
