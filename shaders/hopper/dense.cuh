// What the kernels for dense operands share: some warps stage A, and the others multiply each tile.
#pragma once

#include "hopper/operands.cuh"
#include "hopper/output.cuh"

/// Each kernel defines it. The first step of `b` is already on its way.
DEVICE void multiply_tile(const Tile& tile, RegisterOperand& b, DenseStages& stages, Sums& sums);

extern "C" __global__ void __launch_bounds__(WORKGROUP_THREADS, 1)
    run(const __grid_constant__ Arguments args, uint tiles) {
  DenseStages stages(PRODUCER_WARPS);
  if (is_producer()) return stage_tiles(args, tiles, stages);
  take_registers<PRODUCER_REGISTERS>();
  for (uint turn = blockIdx.x; turn < tiles; turn += gridDim.x) {
    const Tile tile = locate_tile(args, turn);
    RegisterOperand b(args, tile);
    b.fetch();
    Sums sums{};
    multiply_tile(tile, b, stages, sums);
    store_tile(args, tile, sums);
  }
}
