# yaml-language-server: $schema=suite.schema.json
name: survey
description: What the command survey checks and measures on a GPU.

x-gemm: &gemm {op: gemm, tags: variants, m: 131, n: 139, k: 264}
x-blocks: &blocks {op: gemm, tags: variants, n: 139, k: 512}
x-routed: &routed {op: gemm, tags: variants, m: 37, n: 72, k: 256, trans_b: true, experts: 5,
                   experts_used: 2}
x-conv: &conv {op: conv, tags: variants, batch: 2, in_channels: 24, out_channels: 40, height: 13,
               width: 18, kernel: 3, pad: 1}
x-attention: &attention {op: attention, tags: variants, heads: 4, kv_heads: 2, queries: 19,
                         keys: 150, head_dim: 64, causal: true}
x-square: &square {op: gemm, tags: speed, trans_b: true, square: [256, 512, 1024, 2048, 4096]}
x-row: &row {op: gemm, tags: speed, m: 1, n: [1024, 14336], k: 4096, trans_b: true, dtype: f16}
x-layer: &layer {op: conv, tags: speed, batch: [1, 8, 32], in_channels: 64, out_channels: 64,
                 height: 56, width: 56, kernel: 3, pad: 1}

cases:
  # Each variant is checked on those of these that it takes, and must take one.
  - {<<: *gemm, dtype: [f32, f16, bf16], trans_b: true}
  - {<<: *gemm, m: 67, k: 83, dtype: f16, trans_a: true}
  - {<<: *gemm, dtype: s8, dtype_c: s32, trans_b: true}
  - {<<: *gemm, m: 5, n: 72, k: 520, mode: deterministic}
  - {<<: *blocks, m: 3, dtype_b: q4_k, narrow_to: q8}
  - {<<: *blocks, m: 70, dtype_b: q6_k}
  - {<<: *blocks, m: 70, dtype: f16, dtype_b: q4_0}
  - {<<: *routed, dtype: f16}
  - {<<: *routed, dtype_b: q4_k, narrow_to: q8}
  - {<<: *conv, dtype: [f32, f16]}
  - {<<: *conv, dtype: f16, layout: nhwc}
  - {<<: *conv, dtype: f16, kernel: 1, pad: 0}
  - {<<: *conv, dtype: f16, in_channels: 3, kernel: 7, stride: 2, pad: 3}
  - {<<: *conv, out_channels: 24, groups: 24}
  - {<<: *conv, out_channels: 24, groups: 24, layout: nhwc, direction: [forward, backward-weights]}
  - {op: filter, tags: variants, width: 131, height: 67, radius: 2, pixel: [rgba8, r32f]}
  - {<<: *attention, dtype: f16}
  - {<<: *attention, queries: 1, dtype: f16, dtype_k: q8_0, dtype_v: q8_0}

  # These have the default kernel, and digests to set beside other devices'.
  - include: smoke
  - {op: gemm, name: block-types, m: 2, n: 40, k: 512,
     dtype_b: [q4_0, q4_1, q5_0, q5_1, q8_0, q2_k, q3_k, q4_k, q5_k, q6_k, iq4_nl, mxfp4, iq4_xs,
               iq3_s, iq3_xxs, iq2_s, iq2_xs, iq2_xxs, iq1_s, iq1_m, nvfp4, q1_0, q2_0, tq1_0, tq2_0]}

  # The cases of one name grow, and a slow device gets only the first ones.
  - {<<: *square, name: f16-square, dtype: f16}
  - {<<: *square, name: f32-square}
  - {<<: *row, name: f16-row}
  - {<<: *row, name: q4_k-row, dtype: f32, dtype_b: q4_k, narrow_to: q8}
  - {<<: *row, name: q4_k-prompt, m: [32, 512], n: 4096, dtype: f32, dtype_b: q4_k, narrow_to: q8}
  - {<<: *layer, name: f16-3x3, dtype: f16}
  - {<<: *layer, name: f32-3x3}
  - {op: attention, tags: speed, name: prompt, heads: 32, kv_heads: 8, queries: [32, 512],
     keys: 512, head_dim: 128, causal: true, dtype: f16}
  - {op: attention, tags: speed, name: one-query, heads: 32, kv_heads: 8, queries: 1,
     keys: [512, 8192], head_dim: 128, dtype: f16}
  - {op: filter, tags: speed, name: blur-hd, width: 1920, height: [135, 1080], radius: 3}
