// Which element of a fragment a lane holds is the driver's secret. So a fragment is loaded whose
// elements are their own places, counted row by row, and tells each lane what it has.

const uint FRAGMENT_ELEMENTS = FRAGMENT_M * FRAGMENT_N;
// Of vectors, since a driver aligns an array only to its elements.
shared uvec4 all_places[FRAGMENT_ELEMENTS / 4];

#define EACH_ELEMENT(e) [[unroll]] for (uint e = 0; e < uint(FragmentSums(0.0).length()); ++e)

FragmentSums element_places() {
  FragmentSums places;
  coopMatLoad(places, all_places, 0, FRAGMENT_N / 4, ROW_MAJOR);
  return places;
}

// A place is kept in the last bits of 2^23, since converting a float is slow.
const uint PLACE_BITS = 0x4b000000u;
uint number_of(float place) { return floatBitsToUint(place) % FRAGMENT_ELEMENTS; }
uint row_of(float place) { return number_of(place) / FRAGMENT_N; }
uint column_of(float place) { return number_of(place) % FRAGMENT_N; }

// For weights, which are not negative. A tie of bf16 goes up, and a NaN stays.
uint narrow_weights(vec2 weights) {
  if (ELEMENT_TYPE == F16) return narrow_elements(weights);
  uvec2 bits = min(floatBitsToUint(weights), 0x7fff0000u) + 0x8000u;
  return bits.x >> 16 | bits.y & 0xffff0000u;
}

// The weights come out of one product as sums, and go into the next as its left operand. In general
// that takes a trip through shared memory, for which K's place is free by then. Each pair of chunks
// of f32 becomes one of 16-bit elements, in the place of its first.
const uint EXCHANGE_PITCH = FRAGMENT_N / 4;
uint exchange_start(uint i) { return (gl_SubgroupID * PART_M + i * FRAGMENT_M) * EXCHANGE_PITCH; }

void put_in_exchange(FragmentSums weights, uint i) {
  coopMatStore(weights, staged, exchange_start(i), EXCHANGE_PITCH, ROW_MAJOR);
}

// A lane packs a whole row.
void narrow_exchange() {
  subgroupBarrier();
  [[unroll]] for (uint first = 0; first < PART_M; first += SUBGROUP) {
    uint row = first + gl_SubgroupInvocationID, start = exchange_start(0) + row * EXCHANGE_PITCH;
    if (row >= PART_M) continue;
    [[unroll]] for (uint octet = 0; octet < FRAGMENT_N / 8; ++octet) {
      vec4 low = uintBitsToFloat(staged[start + 2 * octet]);
      vec4 high = uintBitsToFloat(staged[start + 2 * octet + 1]);
      staged[start + octet] = uvec4(narrow_weights(low.xy), narrow_weights(low.zw),
                                    narrow_weights(high.xy), narrow_weights(high.zw));
    }
  }
  subgroupBarrier();
}

FragmentA operand_from_exchange(uint i) {
  FragmentA operand;
  coopMatLoad(operand, staged, exchange_start(i), EXCHANGE_PITCH, ROW_MAJOR);
  return operand;
}

// The trip is spared where a trial shows that the driver deals both kinds of fragment out alike,
// and that a lane's elements come in runs of the same row. Such a run then shares its row's
// figures.
const uint IN_LANE = FRAGMENT_ELEMENTS / SUBGROUP;
const uint ROW_RUN = FRAGMENT_ELEMENTS == 256 ? (SUBGROUP == 32 ? 4 : 1) : 1;
uint run_start(uint e, bool in_place) { return in_place ? e / ROW_RUN * ROW_RUN : e; }

FragmentA operand_in_place(FragmentSums weights) {
  FragmentA operand = FragmentA(Element(0.0));  // It has more elements where the trial fails.
  [[unroll]] for (uint e = 0; e < IN_LANE; e += 2) {
    Packed elements = unpack_word(narrow_weights(vec2(weights[e], weights[e + 1])));
    operand[e] = elements.x;
    operand[e + 1] = elements.y;
  }
  return operand;
}

shared bool lanes_differ;

// All threads call this first.
void write_places() {
  for (uint quad = gl_LocalInvocationID.x; quad < FRAGMENT_ELEMENTS / 4; quad += THREADS) {
    all_places[quad] = PLACE_BITS + 4 * quad + uvec4(0, 1, 2, 3);
  }
  if (gl_LocalInvocationID.x == 0) lanes_differ = false;
}

// Takes the places' numbers, which 16 bits hold exactly, both ways. The verdict is lanes_differ.
void try_in_place() {
  FragmentSums places = element_places(), numbers;
  EACH_ELEMENT(e) numbers[e] = places[e] - uintBitsToFloat(PLACE_BITS);
  [[unroll]] for (uint i = 0; i < ROW_FRAGMENTS; ++i) put_in_exchange(numbers, i);
  narrow_exchange();
  FragmentA moved = operand_from_exchange(0), kept = operand_in_place(numbers);
  bool differ = uint(moved.length()) != IN_LANE;
  [[unroll]] for (uint e = 0; e < IN_LANE; ++e) {
    if (pack_word(Packed(kept[e], kept[e])) != pack_word(Packed(moved[e], moved[e]))) differ = true;
    if (row_of(places[e]) != row_of(places[run_start(e, true)])) differ = true;
  }
  if (differ) lanes_differ = true;
}
