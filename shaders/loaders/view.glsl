// One matrix of an operand, as rows of k terms. Every loader takes such a view. Beyond the end of k
// it gives zeros. Beyond the last row it repeats rows that exist, since those sums are never stored.
#include "common/dealing.glsl"

struct View {
  uvec2 address;
  uint rows, k_end, ld;
  // The rest are constants, so each loader compiles to the code of one layout.
  uint type, layout_, planes;
  bool aligned;
  bool whole_k;  // Nothing beyond k_end is asked for.
};

// What is worked out once for a row, not for each chunk. Only images use y and x.
struct Row {
  uint offset;
  uint y, x;
};

// What is worked out once for a step along k, and is the same in all threads. Drivers do not merge
// what the turns of an unrolled loop have in common.
struct Step {
  uint k;
  uvec2 address;  // Of aligned chunks only.
};

bool within_k(View view, uint k) { return view.whole_k || k < view.k_end; }
