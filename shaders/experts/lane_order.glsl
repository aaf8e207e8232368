// The order in which direct.comp takes the terms of a row. Four lanes share a stretch of 128, a run
// each, and a quad of each makes the 16 terms of a fragment: first their first words, then the rest.

const uint LANES_A_ROW = 4;
const uint STRETCH = LANES_A_ROW * RUN_WEIGHTS;

// From the start of the stretch.
uint quad_k(uint lane, uint quad) { return octet_k(lane, quad / 2) + quad % 2 * 4; }

// The two chunks that the same quad of all lanes makes.
void in_lane_order(uint type, uvec2 quads[LANES_A_ROW], out uvec4 first, out uvec4 second) {
  [[unroll]] for (uint lane = 0; lane < LANES_A_ROW; ++lane) {
    uvec2 words = reordered(type, quads[lane]);
    first[lane] = words.x;
    second[lane] = words.y;
  }
}
