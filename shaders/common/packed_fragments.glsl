// Operands packed as [part of the rows][slice of k][fragment][lane], where a lane's chunk holds its
// eight elements of the fragment in the driver's own order. One wide load then fills a fragment.

// Any order of the words is right. This one is that of NVIDIA's registers, and spares moving them.
const ivec4 WORD_ORDER = ivec4(0, 2, 1, 3);

#ifdef MATRIX_BF16
#define unpack_elements(word) uintBitsToBFloat16EXT(unpackUint2x16(word))
#else
#define unpack_elements(word) unpackFloat2x16(word)
#endif

#define DEFINE_PACKING(Fragment, pack, unpack)                                             \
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

DEFINE_PACKING(FragmentA, pack_a, unpack_a)
DEFINE_PACKING(FragmentB, pack_b, unpack_b)
