// Operands packed as [part of the rows][slice of k][fragment].
//
// Only length() tells how many elements a lane holds: some devices keep each element twice. Where
// a lane holds one chunk and nothing is doubled, a fragment is stored lane by lane, so that one
// wide load fills it. Any other is stored row by row, and read with coopMatLoad().

const uint A_FRAGMENT_CHUNKS = FRAGMENT_M * FRAGMENT_K / CHUNK;
const uint B_FRAGMENT_CHUNKS = FRAGMENT_N * FRAGMENT_K / CHUNK;
const uint FRAGMENT_LINE = FRAGMENT_K / CHUNK;

bool a_goes_by_lanes() {
  FragmentA fragment;
  return A_FRAGMENT_CHUNKS == SUBGROUP && fragment.length() == CHUNK;
}

bool b_goes_by_lanes() {
  FragmentB fragment;
  return B_FRAGMENT_CHUNKS == SUBGROUP && fragment.length() == CHUNK;
}

// Any order of the words is right. These are those of NVIDIA's registers, and spare moving them.
const ivec4 A_WORDS = ivec4(0, 2, 1, 3);
const ivec4 B_WORDS = ivec4(0, 1, 2, 3);

#define DEFINE_PACKING(Fragment, pack, unpack, WORD_ORDER)                  \
  uvec4 pack(Fragment fragment) {                                           \
    uvec4 chunk;                                                            \
    [[unroll]] for (uint w = 0; w < 4; ++w) {                               \
      Packed elements;                                                      \
      [[unroll]] for (uint e = 0; e < IN_WORD; ++e) {                       \
        elements[e] = fragment[w * IN_WORD + e];                            \
      }                                                                     \
      chunk[WORD_ORDER[w]] = pack_word(elements);                           \
    }                                                                       \
    return chunk;                                                           \
  }                                                                         \
  Fragment unpack(uvec4 chunk) {                                            \
    Fragment fragment;                                                      \
    [[unroll]] for (uint w = 0; w < 4; ++w) {                               \
      Packed elements = unpack_word(chunk[WORD_ORDER[w]]);                  \
      [[unroll]] for (uint e = 0; e < IN_WORD; ++e) {                       \
        fragment[w * IN_WORD + e] = elements[e];                            \
      }                                                                     \
    }                                                                       \
    return fragment;                                                        \
  }

DEFINE_PACKING(FragmentA, pack_a, unpack_a, A_WORDS)
DEFINE_PACKING(FragmentB, pack_b, unpack_b, B_WORDS)
