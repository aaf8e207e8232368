// The block-quantised weights of direct.comp. In each step a lane has one run of each of its columns.
#include "blocks/narrowing.glsl"

Run runs[OWN_COLUMNS];
Codes codes[OWN_COLUMNS];

// Beyond the end of k the last run is read again, since a load under a test is waited for at once.
void fetch_weights(uint k) {
  uint run = k / RUN_WEIGHTS + own_run();
  if (WHOLE_K == 0) run = min(run, tile.k_end / RUN_WEIGHTS - 1);
  [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) {
    runs[j] = fetch_run(view_of(B), tile.column + own_column(j), run);
  }
}

void prepare_weights() {
  fetch_weights(0);
  prepare_decoding();
}

void start_step(uint k, uint next_k) {
  [[unroll]] for (uint j = 0; j < OWN_COLUMNS; ++j) {
    Run run = runs[j];
    if (!within_k(view_of(B), k + own_run() * RUN_WEIGHTS)) run = empty_run();
    codes[j] = unpack_run(run, k / RUN_WEIGHTS + own_run());
  }
  fetch_weights(next_k);
}

uvec2 weight_quad(uint column, uint quad) { return narrow_quad(codes[column], quad); }

void end_octet(uint k, uint next_k, uint octet) {}
