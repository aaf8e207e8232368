# yaml-language-server: $schema=suite.schema.json
name: smoke
description: A little of everything, small enough to take seconds on a software driver.
defaults:
  mode: [fast, deterministic]
cases:
  - {op: gemm, name: square, m: 128, n: 128, k: 128, dtype: [f32, f16, bf16]}
  - {op: gemm, name: tails, m: 67, n: 45, k: 83, trans_a: true, alpha: 0.5, beta: -1}
  - {op: gemm, name: linear, m: 48, n: 96, k: 64, dtype: f16, trans_b: true, bias: true,
     activation: gelu-tanh}
  - {op: gemm, name: one-row, m: 1, n: 256, k: 512, dtype: bf16, trans_b: true}
  - {op: gemm, name: batched, m: 24, n: 20, k: 36, batch: 3, lda: 39, ldc: 21, stride_b: 0}
  - {op: conv, name: 3x3, batch: 2, in_channels: 16, height: 14, width: 14, out_channels: 32,
     kernel: 3, pad: 1, dtype: [f32, f16, bf16]}
  - {op: conv, name: stem, in_channels: 3, height: 33, width: 31, out_channels: 16, kernel: 7,
     stride: 2, pad: 3, bias: true, activation: relu}
  - {op: conv, name: 1x1, in_channels: 32, height: 12, width: 12, out_channels: 24, kernel: 1,
     dtype: f16, residual: true}
  - {op: conv, name: depthwise, in_channels: 24, height: 20, width: 20, out_channels: 24,
     groups: 24, kernel: 3, auto_pad: same-upper, stride: 2, activation: hard-swish}
  - {op: filter, name: blur, width: 96, height: 64, radius: 2, pixel: [rgba8, r32f]}
  - {op: filter, name: wide-box, width: 67, height: 45, kind: box, radius: 9, border: reflect,
     pitch: 280, keep_alpha: true}
  - {op: filter, name: weights, width: 40, height: 33, kind: custom, kernel_h: 3, kernel_w: 7,
     border: zero}
  - {op: attention, name: prompt, heads: 4, kv_heads: 2, queries: 24, keys: 70, head_dim: 32,
     causal: true, dtype: [f32, f16]}
  - {op: attention, name: one-query, heads: 4, kv_heads: 1, queries: 1, keys: 300, capacity: 320,
     head_dim: 64, dtype: f16, layout: bshd}
