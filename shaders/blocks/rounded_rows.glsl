// One step of the tile's rows of A in shared memory, rounded to 8 bits with a scale for each 32
// terms. It is laid out by the runs of weights that meet it.

// A group is the octets of a run that share both their scale of A and their scale of B.
const uint GROUP_OCTETS = RUN_SPAN == 128 ? 1 : RUN_SPAN == 64 ? 2 : SCALE_SPAN / 8;
const uint RUN_GROUPS = 4 / GROUP_OCTETS;
const uint STEP_OCTETS = TILE_K / 8;
const uint STEP_RUNS = TILE_K / RUN_WEIGHTS;

struct GroupScale {
  float step;  // What a code of 1 stands for.
  uint sum;    // Of the group's codes; if the weights have minimums, the f32 sum of its terms.
};

// The padding puts the octets of four runs into different banks. Reading two octets at once takes
// fewer instructions and more registers.
#ifdef OVERLAPPED_LOOP
shared uvec4 rounded_codes[TILE_M][2][STEP_RUNS + 4];

ivec2 rounded_octet(uint row, uint run, uint octet) {
  ivec4 two = ivec4(rounded_codes[row][octet / 2][run]);
  return octet % 2 == 0 ? two.xy : two.zw;
}

void put_octet(uint row, uint run, uint octet, uvec2 codes) {
  rounded_codes[row][octet / 2][run][octet % 2 * 2] = codes.x;
  rounded_codes[row][octet / 2][run][octet % 2 * 2 + 1] = codes.y;
}
#else
shared uvec2 rounded_codes[TILE_M][4][STEP_RUNS + 4];

ivec2 rounded_octet(uint row, uint run, uint octet) { return ivec2(rounded_codes[row][octet][run]); }

#define put_octet(row, run, octet, codes) rounded_codes[row][octet][run] = codes
#endif

shared uvec2 rounded_scales[TILE_M][RUN_GROUPS][STEP_RUNS];

GroupScale rounded_scale(uint row, uint run, uint group) {
  uvec2 bits = rounded_scales[row][group][run];
  return GroupScale(uintBitsToFloat(bits.x), bits.y);
}

// The inverse of octet_k(): as (run, octet), for the octets along k.
uvec2 place_in_runs(uint i) {
  if (RUN_SPAN == 32) return uvec2(i / 4, i % 4);
  if (RUN_SPAN == 64) return uvec2(i / 8 * 2 + i / 2 % 2, i / 4 % 2 * 2 + i % 2);
  return uvec2(i / 16 * 4 + i % 4, i / 4 % 4);
}

// The bits of the largest magnitude of four neighbouring lanes' octets, where NaN is the largest.
uint peak_bits(vec4 low, vec4 high) {
  uvec4 sizes = max(floatBitsToUint(low) << 1, floatBitsToUint(high) << 1);
  uint peak = max(max(sizes.x, sizes.y), max(sizes.z, sizes.w));
  peak = max(peak, subgroupShuffleXor(peak, 1));
  return max(peak, subgroupShuffleXor(peak, 2)) >> 1;
}

// Beside 2^23, a float's last place is 1. The shifts drop all of that power but the first's.
uint rounded_quad(vec4 values, float steps_a_unit) {
  const float BIAS = 8388608.0 + 128.0;
  uvec4 bits = floatBitsToUint(fma(values, vec4(steps_a_unit), vec4(BIAS)));
  return (bits.x - 0x4b000000u + (bits.y << 8) + (bits.z << 16) + (bits.w << 24)) ^ 0x80808080u;
}

void round_octet(uint row, uint number, vec4 low, vec4 high) {
  const uint LEAST_PEAK = 27u << 23, INFINITE = 255u << 23;  // The first still has a reciprocal.
  uint bits = peak_bits(low, high);
  float peak = uintBitsToFloat(max(bits, LEAST_PEAK));
  float step = bits < INFINITE ? mul(peak, 1.0 / 127.0) : uintBitsToFloat(0x7fc00000u);
  float steps_a_unit = 1.0 / step;
  uvec2 codes = uvec2(rounded_quad(low, steps_a_unit), rounded_quad(high, steps_a_unit));
  int sum = dotPacked4x8EXT(int(codes.x), 0x01010101) + dotPacked4x8EXT(int(codes.y), 0x01010101);
  if (GROUP_OCTETS > 1) sum += subgroupShuffleXor(sum, 1);
  if (GROUP_OCTETS > 2) sum += subgroupShuffleXor(sum, 2);

  uvec2 place = place_in_runs(number);
  put_octet(row, place.x, place.y, codes);
  if (place.y % GROUP_OCTETS != 0) return;
  rounded_scales[row][place.y / GROUP_OCTETS][place.x] = uvec2(
      floatBitsToUint(step), HAS_MINIMUMS != 0 ? floatBitsToUint(mul(float(sum), step)) : uint(sum));
}
