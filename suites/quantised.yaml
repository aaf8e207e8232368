# yaml-language-server: $schema=suite.schema.json
name: quantised
description: One feed-forward layer with block-quantised weights, for 1 to 512 rows of f16.
defaults: {op: gemm, m: [1, 4, 16, 64, 512], n: 14336, k: 4096, dtype: f16}
cases:
  - {name: q4_0, dtype_b: q4_0}
  - {name: q8_0, dtype_b: q8_0}
  - {name: q4_k, dtype_b: q4_k}
  - {name: q6_k, dtype_b: q6_k}
  - {name: mxfp4, dtype_b: mxfp4}
