// Makes fragments of values that the lanes hold. Four neighbouring lanes share each row, and a lane
// has a quad of four terms: two words. Which element of a fragment a lane holds is the driver's
// secret, so the words go through shared memory, unless a trial shows that the driver keeps them
// just where they are. They are exchanged in the includer's shared words, `staged`.

// Each row of a subgroup's exchange has the four lanes' first words, and then their second ones.
uint exchange_row(uint row) { return (gl_SubgroupID * EXCHANGE_ROWS + row) * 8; }

// `turn` counts the rows that this lane has.
void put_in_exchange(uint turn, uvec2 quad) {
  uint at = exchange_row(turn * ROWS_AT_ONCE + lane_row());
  staged[at + lane_in_row()] = quad.x;
  staged[at + 4 + lane_in_row()] = quad.y;
}

#define DEFINE_MAKING(Fragment, from_quads, from_exchange, keeps_in_place, K_CONTIGUOUS)        \
  Fragment from_quads(uvec2 upper, uvec2 lower) {                                               \
    Fragment fragment;                                                                          \
    [[unroll]] for (uint i = 0; i < 8; ++i) {                                                   \
      fragment[i] = unpack_word(uvec4(upper, lower)[i / 2])[i % 2];                             \
    }                                                                                           \
    return fragment;                                                                            \
  }                                                                                             \
  Fragment from_exchange(uint row, uint slice) {                                                \
    Fragment fragment;                                                                          \
    coopMatLoad(fragment, staged, exchange_row(row) + 4 * slice, 8, K_CONTIGUOUS);              \
    return fragment;                                                                            \
  }                                                                                             \
  bool keeps_in_place(uvec4 words) {                                                            \
    Fragment loaded = from_exchange(0, 0);                                                      \
    uvec4 held;                                                                                 \
    [[unroll]] for (uint w = 0; w < 4; ++w) {                                                   \
      held[w] = pack_word(Packed(loaded[2 * w], loaded[2 * w + 1]));                            \
    }                                                                                           \
    return held == words;                                                                       \
  }

DEFINE_MAKING(FragmentA, a_from_quads, a_from_exchange, a_keeps_in_place, ROW_MAJOR)
DEFINE_MAKING(FragmentB, b_from_quads, b_from_exchange, b_keeps_in_place, COLUMN_MAJOR)

// With other sizes, a lane's two quads are not the elements that it holds.
const bool MAY_KEEP_IN_PLACE = ROWS_AT_ONCE * FRAGMENT_M * FRAGMENT_K == 8 * 16 * 16;

shared bool lanes_differ;

// The trial, which all threads of the workgroup make together. Every element is another number.
bool fragments_keep_in_place() {
  if (!MAY_KEEP_IN_PLACE) return false;
  FragmentA a;
  FragmentB b;
  if (a.length() != 8) return false;
  if (b.length() != 8) return false;
  uvec4 words = 0x40003000u + (4 * gl_SubgroupInvocationID + uvec4(0, 1, 2, 3)) * 0x10001u;
  put_in_exchange(0, words.xy);
  put_in_exchange(1, words.zw);
  if (gl_LocalInvocationID.x == 0) lanes_differ = false;
  barrier();
  if (!all(bvec2(a_keeps_in_place(words), b_keeps_in_place(words)))) lanes_differ = true;
  barrier();
  return !lanes_differ;
}
