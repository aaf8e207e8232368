#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_integer_dot_product : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
// A product of very few rows with block-quantised weights, by integer dot products. In each step the
// workgroup rounds its terms of A to 8 bits. In each turn of the step, a thread then multiplies them
// with the codes of one run of each of its columns.
#include "common/prelude.glsl"
#include "common/matrix_unit.inc"
#include "gemm/operands.glsl"

const uint LANES = TILE_K / PART_K;  // The threads that share k out.
const uint LANES_TOGETHER = LANES < SUBGROUP ? LANES : SUBGROUP;  // Of those, in one subgroup.
const uint TURN_K = LANES * 32;

uint thread_number() { return gl_SubgroupID * SUBGROUP + gl_SubgroupInvocationID; }
uint own_lane() { return thread_number() % LANES; }
uint first_column() { return thread_number() / LANES * PART_N; }

// A tile of routed experts seldom has all its rows.
#ifdef ROUTED
bool has_row(uint row) { return row == 0 || row < tile_rows; }
#else
#define has_row(row) true
#endif

#define LEVELS_AS_BYTES
#include "blocks/blocks.glsl"
#include "blocks/byte_levels.glsl"
#include "blocks/rounded_rows.glsl"

const uint SUBGROUPS_ALONG = LANES / LANES_TOGETHER;
shared float subgroup_sums[SUBGROUPS_ALONG][TILE_M * TILE_N];

Run runs[PART_N];
Codes codes[PART_N];
#ifdef OVERLAPPED_LOOP
const uint OWN_SUMS = TILE_M * PART_N;
float sums[OWN_SUMS];
#define own_sum(i, j) sums[i * PART_N + j]
#else
float sums[TILE_M][PART_N];
#define own_sum(i, j) sums[i][j]
#endif

// In this order, whole numbers that 8 bits hold give exact sums.
float plus_scaled(float sum, int by_levels, GroupScale a, Codes weights, uint octet) {
  if (HAS_MINIMUMS != 0) sum = fma(uintBitsToFloat(a.sum), weights.minimums[octet], sum);
  return fma(mul(float(by_levels), a.step), weights.scales[octet], sum);
}

void multiply_group(uint run, uint group) {
  uint first = group * GROUP_OCTETS;
  uint levels[PART_N][2 * GROUP_OCTETS];
  [[unroll]] for (uint i = 0; i < PART_N * 2 * GROUP_OCTETS; ++i) {
    uint j = i / (2 * GROUP_OCTETS), quad = i % (2 * GROUP_OCTETS);
    levels[j][quad] = byte_levels(codes[j], 2 * first + quad);
  }
  [[unroll]] for (uint i = 0; i < TILE_M; ++i) {
    if (!has_row(i)) continue;
    GroupScale scale = rounded_scale(i, run, group);
    int by_levels[PART_N];
    [[unroll]] for (uint j = 0; j < PART_N; ++j) {
      by_levels[j] = HAS_MINIMUMS != 0 ? 0 : -byte_bias(codes[0]) * int(scale.sum);
    }
    [[unroll]] for (uint octet = 0; octet < GROUP_OCTETS; ++octet) {
      ivec2 a = rounded_octet(i, run, first + octet);
      [[unroll]] for (uint j = 0; j < PART_N; ++j) {
        by_levels[j] += dotPacked4x8EXT(a.x, levels[j][2 * octet]);
        by_levels[j] += dotPacked4x8EXT(a.y, levels[j][2 * octet + 1]);
      }
    }
    [[unroll]] for (uint j = 0; j < PART_N; ++j) {
      own_sum(i, j) = plus_scaled(own_sum(i, j), by_levels[j], scale, codes[j], first);
    }
  }
}

// As a loop, this would be too long for some drivers to unroll.
void multiply_run(uint run) {
  multiply_group(run, 0);
  if (RUN_GROUPS > 1) multiply_group(run, 1);
  if (RUN_GROUPS > 2) multiply_group(run, 2);
  if (RUN_GROUPS > 3) multiply_group(run, 3);
}

void store_all_sums() {
#ifndef OVERLAPPED_LOOP  // That loop adds up its lanes after each step.
  [[unroll]] for (uint s = 0; s < TILE_M * PART_N; ++s) {
    if (!has_row(s / PART_N)) continue;
    float sum = subgroupAdd(sums[s / PART_N][s % PART_N]);
    uint at = s / PART_N * TILE_N + first_column() + s % PART_N;
    if (gl_SubgroupInvocationID == 0) subgroup_sums[own_lane() / SUBGROUP][at] = sum;
  }
#endif
  barrier();
  uint at = thread_number();
  if (at >= TILE_M * TILE_N) return;
  float sum = 0.0;
  [[unroll]] for (uint i = 0; i < SUBGROUPS_ALONG; ++i) sum += subgroup_sums[i][at];
  store_sum(output_row(tile.row + at / TILE_N), output_column(tile.column + at % TILE_N),
            floatBitsToUint(sum));
}

#ifdef OVERLAPPED_LOOP
#include "loops/overlapped_runs.glsl"
#else
#include "loops/simple_runs.glsl"
#endif
