// The tables in which decoders look their codes up. They are copied to shared memory, since lanes
// that read different constants take turns.
#include "blocks/grids.glsl"

const int IQ4_LEVELS[16] =
    int[](-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113);

const bool HAS_OCTET_BOOK = BLOCK_TYPE - IQ2_S <= IQ2_XXS - IQ2_S;
const bool HAS_WORD_BOOK = HAS_OCTET_BOOK ? false : CODE_BOOK_WORDS != 0;

// iq4: a level as a float, or with LEVELS_AS_BYTES as a byte that is 128 too large.
// iq3: four magnitudes, a byte each. iq1: eight digits, in the low and then the high nibbles.
shared uint code_book[HAS_WORD_BOOK ? CODE_BOOK_WORDS : 1];
// iq2: eight magnitudes, a byte each.
shared uvec2 octet_book[HAS_OCTET_BOOK ? CODE_BOOK_WORDS / 2 : 1];

uint grid_word(uint i) {
  if (BLOCK_TYPE == IQ3_S) return IQ3_S_GRID[i];
  if (BLOCK_TYPE == IQ3_XXS) return IQ3_XXS_GRID[i];
  if (BLOCK_TYPE == IQ2_S) return IQ2_S_GRID[i];
  if (BLOCK_TYPE == IQ2_XS) return IQ2_XS_GRID[i];
  if (BLOCK_TYPE == IQ2_XXS) return IQ2_XXS_GRID[i];
  return IQ1_S_GRID[i];
}

// From the digits in the low nibbles of `word`.
void write_grid_entry(uint entry, uint word) {
  uint digits = word & 0x0f0f0f0fu;
  uvec2 halves = uvec2(digits, digits >> 2) & 0x03030303u;
  if (HAS_OCTET_BOOK) {  // 8, 25 and 43.
    octet_book[entry] = 0x08080808u + 17 * halves + (halves >> 1 & 0x01010101u);
  } else if (BLOCK_TYPE == IQ3_S) {  // 1, 3 and so on.
    code_book[entry] = 0x01010101u + 2 * digits;
  } else if (BLOCK_TYPE == IQ3_XXS) {  // 2, 6 and so on to 26, and 31.
    code_book[entry] = 0x02020202u + 4 * digits + ((digits + 0x01010101u) >> 3 & 0x01010101u);
  } else {
    code_book[entry] = halves.x | halves.y << 4;
  }
}

const uint GRID_WORDS = CODE_BOOK_WORDS / (HAS_OCTET_BOOK ? 4 : 2);

void copy_grid() {
  for (uint i = gl_LocalInvocationID.x; i < GRID_WORDS; i += THREADS) {
    uint word = grid_word(i);
    write_grid_entry(2 * i, word);
    write_grid_entry(2 * i + 1, word >> 4);
  }
}

void copy_iq4_levels() {
  if (gl_LocalInvocationID.x != 0) return;
  [[unroll]] for (uint i = 0; i < IQ4_LEVELS.length(); ++i) {
#ifdef LEVELS_AS_BYTES
    code_book[i] = IQ4_LEVELS[i] + 128;
#else
    code_book[i] = floatBitsToUint(float(IQ4_LEVELS[i]));
#endif
  }
}

// All threads of the workgroup call this first.
void prepare_decoding() {
  if (CODE_BOOK_WORDS == 0) return;
  if (LINEAR_CODES != 0) copy_grid();
  else copy_iq4_levels();
  barrier();
}
