// Pixels in memory, beyond the image's edges, and as numbers. A pixel of either type is one word,
// and a chunk is four of them from a column that is a multiple of four.

layout(buffer_reference, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, buffer_reference_align = 16) buffer Chunks { uvec4 at[]; };
#define INPUT(bytes) layout(buffer_reference, buffer_reference_align = bytes) restrict readonly buffer
INPUT(4) InputWords { uint at[]; };
INPUT(16) InputChunks { uvec4 at[]; };

// The radius in whole chunks, as pixels.
const int REACH = (RADIUS_X + 3) / 4 * 4;

// The place in 0..size-1 that stands for position i. It is in range even for an i that no tap has.
int fold(int i, int size) {
  if (BORDER == REFLECT) {
    int period = max(2 * size - 2, 1);
    i = FAR_BORDER != 0 ? abs(i) % period : abs(i);
    i = min(i, period - i);
  } else if (BORDER == WRAP && FAR_BORDER != 0) {
    i = i < 0 ? size - 1 - (-1 - i) % size : i % size;
  } else if (BORDER == WRAP) {
    i += i < 0 ? size : i >= size ? -size : 0;
  }
  return clamp(i, 0, size - 1);
}

// All ones, or zero for a position whose pixels count as zero.
uint mask(int i, int size) { return BORDER != ZERO || uint(i) < uint(size) ? ~0u : 0u; }

uint load_pixel(int x, int y) {
  uint word = InputWords(args.image).at[fold(y, args.height) * args.pitch + fold(x, args.width)];
  return word & mask(x, args.width) & mask(y, args.height);
}

// Whether `count` pixels from column x are whole chunks of the image.
bool has_chunks(int x, int count) { return ALIGNED != 0 && x >= 0 && x + count <= args.width; }

uvec4 load_inner_chunk(int x, int y) {
  return InputChunks(args.image).at[fold(y, args.height) * (args.pitch >> 2) + (x >> 2)] &
         mask(y, args.height);
}

uvec4 load_any_chunk(int x, int y) {
  return uvec4(load_pixel(x, y), load_pixel(x + 1, y), load_pixel(x + 2, y), load_pixel(x + 3, y));
}

uvec4 load_chunk(int x, int y) {
  if (has_chunks(x, 4)) return load_inner_chunk(x, y);
  return load_any_chunk(x, y);
}

// Under weights that cannot overflow, the middle bytes are not shifted down, and their sums stay
// larger by a power of two until they are stored. That changes no bit.
const vec4 CHANNEL_SCALES = 1.0 / vec4(1, 1 << 8, 1 << 16, 1);

// The channels of a pixel. R32F has only the first, and compilers drop the sums of the others.
vec4 channels(uint word) {
  if (PIXEL == R32F) return vec4(uintBitsToFloat(word), 0, 0, 0);
  if (WEIGHTS == SYMMETRIC) return vec4(word & uvec3(0xffu, 0xff00u, 0xff0000u), word >> 24);
  return vec4(uvec4(word, word >> 8, word >> 16, word >> 24) & 255u);
}

// Beside 2^23 the last place of an f32 is worth 1. So adding it rounds a sum to a byte without the
// conversion, which GPUs run at a fraction of the rate.
const float TWO_23 = 8388608.0;

// The result's pixel at (x, y), which is in the image.
uint pixel_of(vec4 sum, int x, int y) {
  if (PIXEL == R32F) return floatBitsToUint(sum.x);
  // A weighted mean of bytes cannot leave their range. The comparison takes NaN to 0.
  if (WEIGHTS != SYMMETRIC) sum = min(mix(vec4(0), sum, greaterThan(sum, vec4(0))), 255.0);
  vec4 shrinking = vec4(1);
  if (WEIGHTS == SYMMETRIC) shrinking = CHANNEL_SCALES;
  precise vec4 biased = NEAREST_EVEN != 0 ? fma(sum, shrinking, vec4(TWO_23))
                                          : roundEven(sum * shrinking) + TWO_23;
  uvec4 bytes = floatBitsToUint(biased);
  uint word = bytes.x - floatBitsToUint(TWO_23) + (bytes.y << 8) + (bytes.z << 16);
  if (SETS_ALPHA != 0) return word | uint(ALPHA) << 24;
  if (KEEP_ALPHA == 0) return word + (bytes.w << 24);
  return word | (InputWords(args.image).at[y * args.pitch + x] & 0xff000000u);
}

// Whether any of `count` pixels from (x, y) is left unwritten, since it has a tap beyond an edge.
bool skips(int x, int y, int count) {
  if (BORDER != SKIP) return false;
  return x < RADIUS_X || x + count + RADIUS_X > args.width || y < RADIUS_Y ||
         y + RADIUS_Y >= args.height;
}

// These two leave out what is beyond the band.
void store_pixel(int x, int y, vec4 sum) {
  if (x >= args.width || y >= args.top + args.rows) return;
  if (skips(x, y, 1)) return;
  Words(args.result).at[y * args.pitch + x] = pixel_of(sum, x, y);
}

void store_chunk(int x, int y, vec4 a, vec4 b, vec4 c, vec4 d) {
  bool is_cut = skips(x, y, 4);
  if (ALIGNED == 0 || is_cut) {
    store_pixel(x, y, a);
    store_pixel(x + 1, y, b);
    store_pixel(x + 2, y, c);
    store_pixel(x + 3, y, d);
  } else if (x < args.width && y < args.top + args.rows) {
    Chunks(args.result).at[y * (args.pitch >> 2) + (x >> 2)] = uvec4(
        pixel_of(a, x, y), pixel_of(b, x + 1, y), pixel_of(c, x + 2, y), pixel_of(d, x + 3, y));
  }
}
