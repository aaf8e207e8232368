// Adds one row of the kernel, of any length, to the sums of PART_X neighbours from column x. A
// window of pixels slides along in registers, a chunk a step, so that each is read once.
// The includer defines chunk_at(x, y).

const int LEAD = REACH - RADIUS_X;  // Pixels of the first chunk that are no tap.
const int WINDOW = PART_X + 4;

void add_row(inout vec4 sums[PART_X], int x, int y, int row) {
  vec4 window[WINDOW];
  [[unroll]] for (int i = 0; i < PART_X; i += 4) {
    uvec4 chunk = chunk_at(x - REACH + i, y);
    [[unroll]] for (int j = 0; j < 4; ++j) window[i + j] = channels(chunk[j]);
  }
  for (int first = -LEAD; first < TAPS_X; first += 4) {
    uvec4 chunk = chunk_at(x - RADIUS_X + first + PART_X, y);
    [[unroll]] for (int j = 0; j < 4; ++j) window[PART_X + j] = channels(chunk[j]);
    [[unroll]] for (int j = 0; j < 4; ++j) {
      // A weight of zero would not do: it turns an Inf that is no tap into NaN.
      if (uint(first + j) < uint(TAPS_X)) {
        float factor = row_weight(row, first + j);
        [[unroll]] for (int i = 0; i < PART_X; ++i) {
          sums[i] = accumulate(sums[i], factor, window[i + j]);
        }
      }
    }
    [[unroll]] for (int i = 0; i < PART_X; ++i) window[i] = window[i + 4];
  }
}
