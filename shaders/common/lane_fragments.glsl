// Makes fragments of values that the lanes hold. Four neighbouring lanes share each row, and a
// lane has a pair of neighbouring terms out of every eight. Which element of a fragment a lane
// holds is the driver's secret, so the values go through shared memory, unless a trial shows that
// the driver keeps them just where they are.

const uint LANES_A_ROW = 4;
const uint ROWS_AT_ONCE = SUBGROUP / LANES_A_ROW;
const uint PAIRS_A_ROW = FRAGMENT_K / 8;  // Of one lane in one fragment.
// A lane's words, row by row. Fragments are square, so both kinds have as many.
const uint LANE_WORDS = FRAGMENT_M / ROWS_AT_ONCE * PAIRS_A_ROW;
const uint EXCHANGE_WORDS = FRAGMENT_M * FRAGMENT_K / 2;

shared uint exchange[THREADS / SUBGROUP * EXCHANGE_WORDS];
shared bool lanes_differ;

uint lane_row() { return gl_SubgroupInvocationID / LANES_A_ROW; }
uint lane_in_row() { return gl_SubgroupInvocationID % LANES_A_ROW; }

void write_exchange(uint words[LANE_WORDS]) {
  subgroupBarrier();
  [[unroll]] for (uint w = 0; w < LANE_WORDS; ++w) {
    uint row = w / PAIRS_A_ROW * ROWS_AT_ONCE + lane_row();
    uint pair = w % PAIRS_A_ROW * LANES_A_ROW + lane_in_row();
    exchange[gl_SubgroupID * EXCHANGE_WORDS + row * FRAGMENT_K / 2 + pair] = words[w];
  }
  subgroupBarrier();
}

#define DEFINE_MAKING(Fragment, make, keeps_in_place, K_CONTIGUOUS)                            \
  Fragment make(uint words[LANE_WORDS], bool in_place) {                                       \
    Fragment fragment;                                                                         \
    if (in_place) {                                                                            \
      [[unroll]] for (uint w = 0; w < LANE_WORDS; ++w) {                                       \
        fragment[2 * w] = unpack_word(words[w]).x;                                             \
        fragment[2 * w + 1] = unpack_word(words[w]).y;                                         \
      }                                                                                        \
    } else {                                                                                   \
      write_exchange(words);                                                                   \
      coopMatLoad(fragment, exchange, gl_SubgroupID * EXCHANGE_WORDS, FRAGMENT_K / 2,          \
                  K_CONTIGUOUS);                                                               \
    }                                                                                          \
    return fragment;                                                                           \
  }                                                                                            \
  bool keeps_in_place(uint words[LANE_WORDS]) {                                                \
    Fragment loaded = make(words, false);                                                      \
    uint differences = loaded.length() ^ (2 * LANE_WORDS);                                     \
    [[unroll]] for (uint w = 0; w < LANE_WORDS; ++w) {                                         \
      differences |= words[w] ^ pack_word(Packed(loaded[2 * w], loaded[2 * w + 1]));           \
    }                                                                                          \
    return differences == 0;                                                                   \
  }

DEFINE_MAKING(FragmentA, make_a, a_keeps_in_place, ROW_MAJOR)
DEFINE_MAKING(FragmentB, make_b, b_keeps_in_place, COLUMN_MAJOR)

// The trial, which all threads of the workgroup make together. Every element is another number.
bool fragments_keep_in_place() {
  uint words[LANE_WORDS];
  [[unroll]] for (uint w = 0; w < LANE_WORDS; ++w) {
    words[w] = 0x40003000u + (gl_SubgroupInvocationID * LANE_WORDS + w) * 0x10001u;
  }
  if (gl_LocalInvocationID.x == 0) lanes_differ = false;
  barrier();
  if (!all(bvec2(a_keeps_in_place(words), b_keeps_in_place(words)))) lanes_differ = true;
  barrier();
  return !lanes_differ;
}
