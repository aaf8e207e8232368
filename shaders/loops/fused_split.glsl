// A tile of an f32 product on matrix units, with no pass before it: the loop itself splits each
// value into a high and a low f16. A step whose values do not suit that is taken in plain f32.
#include "loops/split_staging.glsl"
#include "loops/matrix_sums.glsl"

// The slices of a step's high parts. Those of its low parts follow.
const uint SLICES = TILE_K / FRAGMENT_K;

FragmentA a[2 * SLICES];
FragmentB b[FRAGMENTS_N][2 * SLICES];

// Matrix units truncate, so each step starts from zero and joins the running sum by an ordinary,
// rounded add.
FragmentSums step_product(uint j) {
  FragmentSums product = FragmentSums(0.0);
  [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
    product = coopMatMulAdd(a[slice], b[j][SLICES + slice], product);
    product = coopMatMulAdd(a[SLICES + slice], b[j][slice], product);
  }
  product *= 1.0 / LOW_PART_GAIN;
  [[unroll]] for (uint slice = 0; slice < SLICES; ++slice) {
    product = coopMatMulAdd(a[slice], b[j][slice], product);
  }
  return product;
}

void add_staged_step() {
  uvec2 part = part_origin().xy;
  float b_factors[FRAGMENTS_N];
  [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
    b_factors[j] = factors[B][part.y / BUNDLE_ROWS + j * FRAGMENT_N / BUNDLE_ROWS];
    [[unroll]] for (uint slice = 0; slice < 2 * SLICES; ++slice) {
      Place place = Place(part.y + j * FRAGMENT_N, slice * FRAGMENT_K, 0);
      LOAD_STAGED_B(b[j][slice], staged, start_of(B), block_of(B), place)
    }
  }
  [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
    float a_factor = factors[A][part.x / BUNDLE_ROWS + i * FRAGMENT_M / BUNDLE_ROWS];
    [[unroll]] for (uint slice = 0; slice < 2 * SLICES; ++slice) {
      Place place = Place(part.x + i * FRAGMENT_M, slice * FRAGMENT_K, 0);
      LOAD_STAGED_A(a[slice], staged, start_of(A), block_of(A), place)
    }
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      sums[i][j] += step_product(j) * (a_factor * b_factors[j]);
    }
  }
}

float element_at(uint side, Row row, uint k) {
  return uintBitsToFloat(load_element_bits(side, row, k));
}

// One step of four neighbouring outputs, from the operands in memory.
vec4 plain_products(uvec2 first, uint k_begin) {
  Row row = locate_elements(A, first.x);
  Row columns[4];
  [[unroll]] for (uint i = 0; i < 4; ++i) columns[i] = locate_elements(B, first.y + i);
  vec4 products = vec4(0);
  [[dont_unroll]] for (uint k = k_begin; k < min(k_begin + TILE_K, tile.k_end); ++k) {
    vec4 terms = vec4(element_at(B, columns[0], k), element_at(B, columns[1], k),
                      element_at(B, columns[2], k), element_at(B, columns[3], k));
    products += element_at(A, row, k) * terms;
  }
  return products;
}

// The products reach the sums through the patches, a row of fragments at a time.
void add_plain_step(uint k) {
  const uint QUADS = PART_N / 4;
  uvec2 origin = uvec2(tile.row, tile.column) + part_origin().xy;
  uint start = gl_SubgroupID * ONE_PATCH;
  [[dont_unroll]] for (uint number = 0; number < FRAGMENTS_M; ++number) {
    barrier();
    [[dont_unroll]] for (uint i = gl_SubgroupInvocationID; i < FRAGMENT_M * QUADS; i += SUBGROUP) {
      uint row = i / QUADS;
      uint quad = i % QUADS;
      vec4 products = plain_products(origin + uvec2(number * FRAGMENT_M + row, 4 * quad), k);
      staged[start + row * PATCH_LINE + quad] = floatBitsToUint(products);
    }
    barrier();
    [[unroll]] for (uint j = 0; j < FRAGMENTS_N; ++j) {
      FragmentSums products;
      coopMatLoad(products, staged, start + j * FRAGMENT_N / 4, PATCH_LINE, ROW_MAJOR);
      // Indexing the sums by a variable would move them out of registers.
      [[unroll]] for (uint i = 0; i < FRAGMENTS_M; ++i) {
        if (i == number) sums[i][j] += products;
      }
    }
  }
}

void main() {
  locate_tile();
  prepare_fetching(A, tile.row);
  prepare_fetching(B, tile.column);
  fetch(A, fetchable(tile.k_begin));
  fetch(B, fetchable(tile.k_begin));
  clear_sums();
  if (gl_LocalInvocationID.x == 0) unsuited_k = ~0u;
  [[dont_unroll]] for (uint k = tile.k_begin; k < tile.k_end; k += TILE_K) {
    all_suit = true;
    split(A);
    split(B);
    barrier();
    stage(A);
    stage(B);
    if (!all_suit) unsuited_k = k;
    fetch(A, fetchable(k + TILE_K));
    fetch(B, fetchable(k + TILE_K));
    barrier();
    if (unsuited_k == k) add_plain_step(k);
    else add_staged_step();
  }
  barrier();
  store_all_sums();
}
