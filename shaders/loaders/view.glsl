// One matrix of an operand, as rows of k terms. Every loader takes such a view. Beyond the end of k
// it gives zeros. Beyond the last row it gives zeros or repeats a row: those sums are never stored.
#include "common/dealing.glsl"

struct View {
  uvec2 address;
  uint rows, k_end, ld;
  // The rest are constants, so each loader compiles to the code of one layout.
  uint type, layout_, planes;
  bool aligned;
  bool whole_k;  // Nothing beyond k_end is asked for.
};

// What is worked out once for a row, not for each chunk.
struct Row {
  uint offset;
#ifdef CONVOLUTION
  uvec4 place;  // A pixel, and in w a channel.
#endif
};

// What is worked out once for a step along k, and is the same in all threads. Drivers do not merge
// what the turns of an unrolled loop have in common.
struct Step {
  uint k;
  uvec2 address;  // Of aligned chunks only.
#ifdef CONVOLUTION
  uint offset;  // What k adds to a row of a tensor.
  uvec4 place;
#endif
};

#ifdef CONVOLUTION
#define matrix_row(offset) Row(offset, uvec4(0))
#define matrix_step(k, address) Step(k, address, 0, uvec4(0))
#else
#define matrix_row Row
#define matrix_step Step
#endif

bool within_k(View view, uint k) { return view.whole_k || k < view.k_end; }
