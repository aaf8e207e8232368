# yaml-language-server: $schema=suite.schema.json
name: types
description: Products with a 16-bit output, with tf32 inputs, and of 8-bit integers.
defaults: {op: gemm, trans_b: true}
x-square: &square {m: 4096, n: 4096, k: 4096}
x-layer: &layer {n: 14336, k: 4096}
cases:
  - {<<: *square, name: f16-into-f16-4096, dtype: f16, dtype_c: f16}
  - {<<: *layer, name: f16-into-f16-rows, m: [512, 32, 1], dtype: f16, dtype_c: f16}
  - {<<: *square, name: tf32-4096, narrow_to: tf32}
  - {<<: *square, name: s8-4096, dtype: s8, dtype_c: s32}
  - {<<: *layer, name: s8-rows, m: [512, 32], dtype: s8, dtype_c: s32}
