// A product of f16, bf16 or 8-bit integers.
#include "hopper/dense.cuh"

/// Makes the compiler write the fragments' registers here, and no earlier. It must not know `zero`.
DEVICE void write_now(Fragments& fragments, uint zero) {
  UNROLLED for (uint4& words : fragments.columns) {
    asm volatile("xor.b32 %0, %0, %4; xor.b32 %1, %1, %4; xor.b32 %2, %2, %4; xor.b32 %3, %3, %4;"
                 : "+r"(words.x), "+r"(words.y), "+r"(words.z), "+r"(words.w)
                 : "r"(zero));
  }
}

/// Each half of a step is a group, and one is always running. Until it ends, it reads its
/// registers.
DEVICE void multiply_tile(const Tile& tile, RegisterOperand& b, DenseStages& stages, Sums& sums) {
  ROLLED for (uint k = tile.k_begin; k < tile.k_end; k += step_terms()) {
    Fragments halves[2];
    b.take(halves);
    b.fetch();
    stages.wait_until_full();
    const uint64 a = describe_stage<STEP_BYTES>(stages.address());
    begin_group();
    multiply(A_TYPE, sums, halves[0], a);
    end_group();
    wait_for_groups<1>();
    if (k != tile.k_begin) stages.release_previous();

    write_now(halves[1], /*zero=*/tile.k_end >> 31);
    begin_group();
    multiply(A_TYPE, sums, halves[1], a + 64 / 16);
    end_group();
    stages.advance();
    wait_for_groups<1>();
  }
  wait_for_groups<0>();
  stages.release_previous();
  pin(sums[0]);
  pin(sums[1]);
}
