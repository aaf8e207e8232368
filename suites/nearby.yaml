# yaml-language-server: $schema=suite.schema.json
name: nearby
description: The headline problems in other layouts, and a few percent off their sizes.

x-gemm: &gemm {op: gemm, dtype: f16, trans_b: true}
x-conv: &conv {op: conv, batch: 31, dtype: [f32, f16], kernel: 3, pad: 1}
x-both: &both [false, true]

cases:
  - {<<: *gemm, name: transposes, m: 4096, n: 4096, k: 4096, trans_a: *both, trans_b: *both}
  - {<<: *gemm, name: odd-strides, m: 4096, n: 4096, k: 4096, lda: 4097, ldb: 4099, ldc: 4101}
  - {<<: *gemm, name: f32-transposed, m: 4096, n: 4096, k: 4096, dtype: f32, trans_a: true, trans_b: false}
  - {<<: *gemm, name: f32-odd, m: 4095, n: 4095, k: 4095, dtype: f32}

  - &near {<<: *gemm, name: near-4096, m: 4200, n: 4000, k: 4160, dtype: [f32, f16, bf16]}
  - {<<: *near, name: near-4096-plain, dtype: f32, no_matrix_units: true}
  - {<<: *near, name: near-4096-deterministic, dtype: f32, mode: deterministic}
  - {<<: *gemm, name: near-8192, m: 8000, n: 8400, k: 8100}
  - {<<: *gemm, name: near-1024, m: 1056, n: 992, k: 1040}
  - {<<: *gemm, name: near-rows, m: [1, 17, 528], n: 14000, k: 4000}
  - {<<: *gemm, name: near-deep, m: 66, n: 62, k: 64000}

  - {<<: *conv, name: near-3x3-56, in_channels: 64, out_channels: 62, height: 58, width: 54}
  - {<<: *conv, name: near-3x3-28, in_channels: 124, out_channels: 124, height: 29, width: 27}
  - {<<: *conv, name: near-3x3-14, in_channels: 248, out_channels: 264, height: 14, width: 14}
  - {<<: *conv, name: near-1x1-56, in_channels: 248, out_channels: 62, height: 58, width: 56, kernel: 1, pad: 0}
  - {<<: *conv, name: near-7x7-224, in_channels: 3, out_channels: 62, height: 230, width: 218, kernel: 7,
     stride: 2, pad: 3}
  - {<<: *conv, name: near-depthwise-56, in_channels: 140, out_channels: 140, groups: 140, height: 58, width: [54, 55]}
