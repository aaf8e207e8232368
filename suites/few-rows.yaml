# yaml-language-server: $schema=suite.schema.json
name: few-rows
description: Up to 96 rows against a wide B in both layouts, and the mirror image.

x-any: &any {op: gemm, dtype: [f32, f16], trans_b: [false, true]}
x-layer: &layer {<<: *any, name: layer, m: [1, 2, 4, 8, 16, 32, 48, 64, 96]}

cases:
  - {<<: *layer, n: 14336, k: 4096}
  - {<<: *layer, n: 4096, k: 4096}
  - {<<: *layer, n: 3072, k: 8192}
  - {<<: *layer, n: 11008, k: 2048}
  - {<<: *layer, n: 32000, k: 1024}
  - {<<: *layer, n: 2048, k: 2048}
  - {<<: *layer, n: 3072, k: 1024}
  - {<<: *any, name: small, m: [1, 8, 48], n: 512, k: [256, 2048]}
  - {<<: *any, name: odd, m: [1, 4, 32], n: 50257, k: 1024}
  - {<<: *any, name: odd, m: [1, 4, 32], n: 4099, k: 4096}
  - {<<: *any, name: odd, m: [4, 32], n: 4096, k: 2047}
  - {<<: *any, name: heads, batch: 32, m: [1, 8], n: 128, k: [512, 8192], trans_b: false}
  - {<<: *any, name: few-columns, m: 8192, n: [1, 4, 32], k: 2048, trans_a: [false, true]}
