// The 16-bit weights of direct.comp. A lane loads an octet of each of its columns at a time, and the
// planner's RUN_SPAN makes those of four lanes neighbours.
#include "blocks/run.glsl"
#include "blocks/halves.glsl"

// Octets are loaded so many ahead, as far as the registers go.
const uint RING = PART_M * PART_N > 2048 ? 2 : 4;
uvec4 octets[RING][OWN_COLUMNS];
Row weight_rows[OWN_COLUMNS];

void fetch_octet(uint k, uint octet) {
  Step step = locate_step(B, k);
  [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) {
    octets[octet % RING][j] = load_chunk(B, weight_rows[j], step, octet_k(own_run(), octet), 0);
  }
}

void prepare_weights() {
  [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) {
    weight_rows[j] = locate_row(B, tile.column + own_column(j));
  }
  [[unroll]] for (uint octet = 0; octet < RING; ++octet) fetch_octet(0, octet);
}

void start_step(uint k, uint next_k) {}

uvec2 weight_quad(uint column, uint quad) {
  uvec4 octet = octets[quad / 2 % RING][column];
  return quad % 2 == 0 ? octet.xy : octet.zw;
}

void end_octet(uint k, uint next_k, uint octet) {
  fetch_octet(octet + RING < 4 ? k : next_k, (octet + RING) % 4);
}
