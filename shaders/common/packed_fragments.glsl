// Operands packed as [part of the rows][slice of k][fragment][lane], where a lane's chunk holds its
// eight elements of the fragment in the driver's own order. One wide load then fills a fragment.

#define PACK_FRAGMENT(fragment, chunk)                                          \
  [[unroll]] for (int w = 0; w < 4; ++w) {                                      \
    chunk[w] = packUint2x16(                                                    \
        u16vec2(bits_of_element(fragment[2 * w]), bits_of_element(fragment[2 * w + 1]))); \
  }

#ifdef MATRIX_BF16
#define unpack_elements(word) uintBitsToBFloat16EXT(unpackUint2x16(word))
#else
#define unpack_elements(word) unpackFloat2x16(word)
#endif

#define UNPACK_FRAGMENT(fragment, chunk)               \
  [[unroll]] for (int w = 0; w < 4; ++w) {             \
    fragment[2 * w] = unpack_elements(chunk[w]).x;     \
    fragment[2 * w + 1] = unpack_elements(chunk[w]).y; \
  }
