# yaml-language-server: $schema=suite.schema.json
name: calibration
description: What calibrate fits a profile to. Small problems come first, for slow devices.

x-gemm: &gemm {op: gemm, dtype: [f32, f16]}
x-half: &half {op: gemm, dtype: f16, trans_b: true}
x-routed: &routed {op: gemm, experts: 128, experts_used: 8, n: 768, k: 2048, trans_b: true}
x-conv: &conv {op: conv, dtype: [f32, f16], height: 28, width: 28, kernel: 3, pad: 1}
x-filter: &filter {op: filter, pixel: [rgba8, r32f], width: 1920, height: 1080}

cases:
  - {<<: *gemm, m: 256, n: 256, k: 256}
  - {<<: *conv, in_channels: 32, out_channels: 32}
  - {<<: *gemm, m: 1, n: 1024, k: 1024, trans_b: true}
  - {<<: *conv, in_channels: 96, out_channels: 96, groups: 96}

  - {<<: *gemm, m: 128, n: 128, k: 128}
  - {<<: *gemm, m: 512, n: 512, k: 512}
  - {<<: *gemm, m: 16, n: 1024, k: 1024, trans_b: true}
  - {<<: *conv, in_channels: 64, out_channels: 64, height: 56, width: 56}
  - {<<: *conv, in_channels: 128, out_channels: 128, kernel: 1, pad: 0}
  - {<<: *conv, in_channels: 64, out_channels: 64, layout: nhwc, groups: [1, 64],
     direction: [forward, backward-weights]}
  - {<<: *half, m: [1, 8, 128], n: 1024, k: 1024, dtype_b: q4_0}
  - {<<: *half, m: [16, 256], n: 512, k: 512, dtype: s8, dtype_c: s32}
  - {<<: *filter, width: 320, height: 240, radius: [1, 4, 12]}
  - {op: attention, heads: 8, kv_heads: 2, queries: [1, 128], keys: 512, head_dim: 32, dtype: [f32, f16]}
  - {<<: *gemm, m: 1024, n: 1024, k: 1024}
  - {<<: *gemm, m: 2048, n: 2048, k: 2048}
  - include: headline
  - include: quantised
  - include: attention
  - include: types
  - include: sampled-1
  - include: conv-more
  - {<<: *conv, name: few-channels, batch: 32, in_channels: 256, out_channels: 256, groups: [16, 64],
     layout: [nchw, nhwc]}
  - {<<: *conv, name: channels-last, batch: 2, in_channels: 320, out_channels: 320, height: 64,
     width: 64, dtype: f16, layout: nhwc}
  - {<<: *half, name: few-rows, m: [4, 32, 64, 128], n: 4096, k: 4096}
  - {<<: *gemm, name: few-rows, m: [1, 4, 16, 48], n: [3072, 11008], k: 2048}
  - {<<: *half, name: cached, m: [3, 8, 14], n: [3584, 5376, 7168], k: [1792, 2560]}
  - {<<: *gemm, name: narrow, m: [3200, 6400, 12000], n: [40, 136, 208], k: [1280, 3584], trans_b: true}
  - {<<: *gemm, name: narrow, m: [640, 2816], n: [96, 288], k: 4096, trans_a: true}
  - {<<: *gemm, name: batched, m: [104, 184, 264], n: [5120, 9216], k: [1024, 2304], trans_b: true}
  - {<<: *gemm, name: middling, m: [704, 1400], n: [896, 1536], k: [640, 1408], trans_b: [false, true]}
  - {<<: *half, name: ordinary, m: [32, 300, 3000], n: 2560, k: 2560, dtype: f32, no_matrix_units: true}
  - {<<: *half, name: blocks, m: [1, 2, 8, 32, 128, 2048], n: 4096, k: 14336, dtype_b: q4_k}
  - {<<: *half, name: token, m: 1, n: [256, 1024, 2560, 6144], k: [1024, 2048, 5120], dtype: f32,
     dtype_b: [q4_k, q6_k], narrow_to: q8}
  - {<<: *half, name: prompt, m: [256, 512], n: [1024, 4096], k: 4096, dtype: f32, dtype_b: [q4_k, q6_k],
     narrow_to: q8}
  - {<<: *gemm, name: many-rows, m: [2000, 6000], n: [384, 1000, 2560], k: [512, 2304], trans_b: true}
  - {<<: *half, name: many-rows, m: 5000, n: [640, 1800], k: [400, 1500], trans_a: true, trans_b: false}
  - include: experts
  - {<<: *routed, name: routed-blocks, m: 256, dtype_b: q4_k, narrow_to: q8}
  - {<<: *routed, name: routed-halves, m: [1, 64, 2048], dtype_b: bf16, narrow_to: bf16}
  - {<<: *half, name: integers, m: [1, 128, 1024], n: 4096, k: 4096, dtype: s8, dtype_c: s32,
     no_matrix_units: [false, true]}
  - {<<: *filter, name: full-hd, radius: [1, 2, 3, 4, 8, 12, 24]}
  - {<<: *filter, name: ragged-hd, width: 1919, radius: [1, 2, 4]}
  - {<<: *filter, name: custom-hd, kind: custom, radius: [1, 2, 3, 6]}
  - include: filters
