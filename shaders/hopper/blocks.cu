// A product with block-quantised weights, which each thread decodes straight into its fragments.
// packing/stages.comp has written A as the stages need it, so the copy engine brings it.
#include "hopper/output.cuh"
#include "hopper/runs.cuh"
#include "hopper/stages.cuh"

constexpr uint STEP_TERMS = 128, STAGE_TERMS = 32;
constexpr uint STAGE_BYTES = ROWS * STAGE_TERMS * 2;
constexpr uint PRODUCER_REGISTERS = 24;
using BlockStages = Stages<(47 << 10) / STAGE_BYTES, STAGE_BYTES>;

DEVICE void stage_tiles(const Arguments& args, uint tiles, BlockStages& stages) {
  give_up_registers<PRODUCER_REGISTERS>();
  if (threadIdx.x != 32 * CONSUMER_WARPS) return;
  for (uint turn = blockIdx.x; turn < tiles; turn += gridDim.x) {
    const Tile tile = locate_tile(args, turn);
    const char* from = matrix_of(args.a, tile.batch, args.stride_a, A_TYPE) +
                       2 * (tile.row * args.lda + tile.k_begin * ROWS);
    const uint steps = divide_up(tile.k_end - tile.k_begin, STEP_TERMS);
    ROLLED for (uint stage = 0; stage < steps * (STEP_TERMS / STAGE_TERMS); ++stage) {
      stages.wait_until_empty();
      stages.fill_from(from + stage * STAGE_BYTES);
      stages.advance();
    }
  }
}

template <typename Decoder>
DEVICE Fragments decoded(const Run (&runs)[4], uint stage) {
  Fragments fragments;
  UNROLLED for (uint i = 0; i < 4; ++i) {
    const auto pair = [&](uint number) {
      return Decoder::weights(A_TYPE, runs[i], 2 * stage + number / 2, number % 2);
    };
    fragments.columns[i] = {pair(0), pair(1), pair(2), pair(3)};
  }
  return fragments;
}

/// The next runs are fetched before stage `FetchesAt`: as early as the registers allow.
template <typename Decoder, uint FetchesAt>
DEVICE void multiply_tile(const Arguments& args, const Tile& tile, BlockStages& stages,
                          Sums& sums) {
  const char* const b = matrix_of(args.b, tile.batch, args.stride_b, B_TYPE);
  const uint first_run = tile.k_begin / 32, end_run = tile.k_end / 32;
  Decoder decoders[4];
  const auto fetch = [&](uint number) {
    UNROLLED for (uint i = 0; i < 4; ++i) {
      const uint column = first_column(tile) + i * column_step();
      const char* row = b + (WHOLE_N ? column : min(column, args.n - 1)) * args.ldb;
      decoders[i].fetch(row, min(number, end_run - 1));
    }
  };
  fetch(first_run + lane_in_quad());
  ROLLED for (uint step_run = first_run; step_run < end_run; step_run += 4) {
    const uint number = step_run + lane_in_quad();
    Run runs[4];
    UNROLLED for (uint i = 0; i < 4; ++i) {
      runs[i] = decoders[i].unpack(number);
      if (!WHOLE_K && number >= end_run) runs[i].scales[0] = runs[i].scales[1] = 0;
    }
    UNROLLED for (uint stage = 0; stage < STEP_TERMS / STAGE_TERMS; ++stage) {
      const Fragments weights = decoded<Decoder>(runs, stage);
      if (stage == FetchesAt) fetch(number + 4);
      stages.wait_until_full();
      begin_group();
      multiply(A_TYPE == F16 ? F16 : BF16, sums, weights, describe_stage<64>(stages.address()));
      end_group();
      wait_for_groups<1>();
      if (stage != 0 || step_run != first_run) stages.release_previous();
      stages.advance();
    }
  }
  wait_for_groups<0>();
  stages.release_previous();
  pin(sums[0]);
  pin(sums[1]);
}

extern "C" __global__ void __launch_bounds__(WORKGROUP_THREADS, 1)
    run(const __grid_constant__ Arguments args, uint tiles) {
  BlockStages stages(1);
  if (is_producer()) return stage_tiles(args, tiles, stages);
  take_registers<PRODUCER_REGISTERS>();
  for (uint turn = blockIdx.x; turn < tiles; turn += gridDim.x) {
    const Tile tile = locate_tile(args, turn);
    Sums sums{};
    if (B_TYPE == Q4_0) {
      multiply_tile<Q4_0Decoder, 2>(args, tile, stages, sums);
    } else if (B_TYPE == Q8_0) {
      multiply_tile<Q8_0Decoder, 3>(args, tile, stages, sums);
    } else if (B_TYPE == MXFP4) {
      multiply_tile<Mxfp4Decoder, 2>(args, tile, stages, sums);
    } else if (B_TYPE == Q4_K) {
      multiply_tile<PairedScalesDecoder<false>, 2>(args, tile, stages, sums);
    } else {
      multiply_tile<PairedScalesDecoder<true>, 3>(args, tile, stages, sums);
    }
    store_tile(args, tile, sums);
  }
}
