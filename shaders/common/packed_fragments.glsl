// Operands packed as [part of the rows][slice of k][fragment][lane], where a lane's chunk holds its
// eight elements of the fragment in the driver's own order. One wide load then fills a fragment.

// Where this lane starts in a part of `rows` rows. ld is the padded length of k.
uvec2 stream_of(uvec2 base, uint first_row, uint rows, uint ld) {
  return advance(base, 2 * (first_row * ld + tile.k_begin * rows) + 16 * gl_SubgroupInvocationID);
}

// Any order of the words is right. These are those of NVIDIA's registers, and spare moving them.
const ivec4 A_WORDS = ivec4(0, 2, 1, 3);
const ivec4 B_WORDS = ivec4(0, 1, 2, 3);

#ifdef MATRIX_BF16
#define unpack_elements(word) uintBitsToBFloat16EXT(unpackUint2x16(word))
#else
#define unpack_elements(word) unpackFloat2x16(word)
#endif

#define DEFINE_PACKING(Fragment, pack, unpack, WORD_ORDER)                                 \
  uvec4 pack(Fragment fragment) {                                                          \
    uvec4 chunk;                                                                           \
    [[unroll]] for (int w = 0; w < 4; ++w) {                                               \
      chunk[WORD_ORDER[w]] = packUint2x16(                                                 \
          u16vec2(bits_of_element(fragment[2 * w]), bits_of_element(fragment[2 * w + 1]))); \
    }                                                                                      \
    return chunk;                                                                          \
  }                                                                                        \
  Fragment unpack(uvec4 chunk) {                                                           \
    Fragment fragment;                                                                     \
    [[unroll]] for (int w = 0; w < 4; ++w) {                                               \
      fragment[2 * w] = unpack_elements(chunk[WORD_ORDER[w]]).x;                           \
      fragment[2 * w + 1] = unpack_elements(chunk[WORD_ORDER[w]]).y;                       \
    }                                                                                      \
    return fragment;                                                                       \
  }

DEFINE_PACKING(FragmentA, pack_a, unpack_a, A_WORDS)
DEFINE_PACKING(FragmentB, pack_b, unpack_b, B_WORDS)
