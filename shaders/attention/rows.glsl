// Where the rows of attention lie in its tensors, and how they are stored.
#include "attention/attention.inc"
#include "common/activation.glsl"
#include "attention/softmax.glsl"

const float LOG2_E = 1.44269504;
const float LOWEST = -3.40282347e38;
#define MINUS_INFINITY uintBitsToFloat(0xff800000u)

const uint HEADS = KV_HEADS * GROUP;
uint rows_of_a_kv_head() { return args.queries * GROUP; }

// `kv_head` counts through the whole batch.
uint head_of(uint kv_head, uint row) { return kv_head % KV_HEADS * GROUP + row % GROUP; }

// Of Q, and of O.
uint line_of_row(uint kv_head, uint row) {
  uint batch = kv_head / KV_HEADS, head = head_of(kv_head, row), query = row / GROUP;
  return BSHD != 0 ? (batch * args.queries + query) * HEADS + head
                   : (batch * HEADS + head) * args.queries + query;
}

// Of K, and of V.
const uint LINES_A_KEY = BSHD != 0 ? KV_HEADS : 1;
uint line_of_key(uint kv_head, uint key) {
  return BSHD != 0 ? (kv_head / KV_HEADS * args.capacity + key) * KV_HEADS + kv_head % KV_HEADS
                   : kv_head * args.capacity + key;
}

// What a row's weighted sums are multiplied by at the end. One that saw no key gives zeros.
float normaliser(float weight_sum) {
  return weight_sum == 0.0 ? 0.0 : reciprocal_of_sum(weight_sum);
}

const uint VALUE_QUADS = (VALUE_DIM + 3) / 4;

void store_outputs(uint kv_head, uint row, uint quad, vec4 values) {
  uvec2 line = advance(args.o, line_of_row(kv_head, row), VALUE_DIM, O_TYPE);
  if (VALUE_DIM % 4 == 0) {
    store_quad(O_TYPE, line, 4 * quad, values);
    return;
  }
  [[unroll]] for (uint i = 0; i < 4; ++i) {
    if (4 * quad + i < VALUE_DIM) store_value(O_TYPE, line, 4 * quad + i, values[i]);
  }
}

// One slice's share of a row: quads of weighted sums, and then a quad that starts with the score
// that its weights are relative to, and their sum.
Chunks partial_row(uint kv_head, uint row, uint slice) {
  uint number = (kv_head * rows_of_a_kv_head() + row) * args.slices + slice;
  return Chunks(advance(args.partials, number, 4 * (VALUE_QUADS + 1), F32));
}

uint row_tiles() { return divide_up(rows_of_a_kv_head(), TILE_M); }

// The survey of a mask has a word for each tile of rows and each stretch of keys.
const uint MASK_SHOWS_KEYS = 1;  // Not all is -Inf.
const uint MASK_ADDS = 2;        // Not all is 0.
uint survey_stretches() { return ((args.keys - 1) / TILE_N >> args.survey_shift) + 1; }

float mask_value(uint query, uint key) {
  return load_value(MASK_TYPE, advance(args.mask, query, args.keys, MASK_TYPE), key);
}
