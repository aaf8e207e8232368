// A product of f32, with each value as a high and a low f16: high * low + low * high + high * high.
// Tensor cores truncate, so each step starts from zero and joins the sum by an ordinary, rounded
// add.
#include "hopper/dense.cuh"

DEVICE void start_low_products(BlockSums& step, uint block, const Fragments (&b)[2], uint64 a) {
  begin_group();
  multiply_block<false>(F16, step, block, b[0], a + 64 / 16);
  multiply_block(F16, step, block, b[1], a);
  end_group();
}

DEVICE void start_high_product(BlockSums& step, uint block, const Fragments (&b)[2], uint64 a) {
  pin(step);
  UNROLLED for (uint i = 0; i < ROWS / 2; ++i) {
    step[i] = floatBitsToUint(mul(uintBitsToFloat(step[i]), 1 / LOW_PART_GAIN));
  }
  pin(step);
  begin_group();
  multiply_block(F16, step, block, b[0], a);
  end_group();
}

DEVICE void add_to(BlockSums& sums, BlockSums& step) {
  pin(step);
  UNROLLED for (uint i = 0; i < ROWS / 2; ++i) {
    sums[i] = floatBitsToUint(add(uintBitsToFloat(sums[i]), uintBitsToFloat(step[i])));
  }
  pin(sums);
}

/// Block after block, to save registers. Meanwhile the other warpgroup keeps the tensor cores busy.
DEVICE void add_step(const Fragments (&b)[2], uint64 a, Sums& sums) {
  UNROLLED for (uint block = 0; block < 2; ++block) {
    BlockSums step;
    start_low_products(step, block, b, a);
    wait_for_groups<0>();
    start_high_product(step, block, b, a);
    wait_for_groups<0>();
    add_to(sums[block], step);
  }
}

DEVICE void multiply_tile(const Tile& tile, RegisterOperand& b, DenseStages& stages, Sums& sums) {
  ROLLED for (uint k = tile.k_begin; k < tile.k_end; k += step_terms()) {
    Fragments planes[2];
    b.take(planes);
    b.fetch();
    stages.wait_until_full();
    add_step(planes, describe_stage<STEP_BYTES>(stages.address()), sums);
    stages.advance();
    stages.release_previous();
  }
}
