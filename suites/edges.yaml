# yaml-language-server: $schema=suite.schema.json
name: edges
description: Tails, odd strides, offsets, transposes and odd geometry. Meant for --variant all.
defaults:
  mode: [fast, deterministic]
  iterations: 1

x-types: &types [f32, f16, bf16]
x-both: &both [false, true]
x-gemm: &gemm {op: gemm, dtype: [f32, f16]}
x-conv: &conv {op: conv, dtype: [f32, f16], in_channels: 5, out_channels: 7, height: 11, width: 13}
x-attention: &attention {op: attention, dtype: f16, heads: 6, kv_heads: 2, queries: 19, keys: 67,
                         head_dim: 32}

cases:
  # One element, and one in each direction.
  - {<<: *gemm, name: one, m: 1, n: 1, k: 1, dtype: *types}
  - {<<: *gemm, name: one-row, m: 1, n: 131, k: 517, trans_b: *both}
  - {<<: *gemm, name: one-column, m: 131, n: 1, k: 70}
  - {<<: *gemm, name: one-term, m: 33, n: 65, k: 1}
  - {<<: *gemm, name: few-rows, m: [3, 16, 17], n: 72, k: 136, trans_b: true}

  # Just short of whole tiles, whole tiles, and just over.
  - {<<: *gemm, name: short-of-tiles, m: 127, n: 255, k: 31}
  - {<<: *gemm, name: whole-tiles, m: 128, n: 256, k: 64, dtype: *types}
  - {<<: *gemm, name: over-tiles, m: 129, n: 257, k: 33, dtype: *types}
  - {<<: *gemm, name: deep, m: 9, n: 11, k: 4099}
  - {<<: *gemm, name: deep-halves, m: 33, n: 67, k: 4096, dtype: f16, trans_b: true}

  - {<<: *gemm, name: transposes, m: 37, n: 43, k: 53, trans_a: *both, trans_b: *both}
  - {<<: *gemm, name: aligned-transposes, m: 40, n: 72, k: 48, trans_a: true, trans_b: *both}
  - {<<: *gemm, name: odd-rows, m: 32, n: 48, k: 40, lda: 41, ldb: 51, ldc: 53, dtype: *types}
  - {<<: *gemm, name: aligned-rows, m: 30, n: 45, k: 35, lda: 48, ldb: 64, ldc: 56}
  - {<<: *gemm, name: offsets, m: 32, n: 32, k: 32, offset_a: 1, offset_b: 3, offset_c: 5}

  - {<<: *gemm, name: batch, m: 19, n: 21, k: 23, batch: 3}
  - {<<: *gemm, name: shared-a, m: 19, n: 21, k: 23, batch: 3, stride_a: 0}
  - {<<: *gemm, name: shared-b, m: 19, n: 21, k: 23, batch: 3, stride_b: 0, trans_b: true}
  - {<<: *gemm, name: odd-batch-strides, m: 16, n: 16, k: 16, batch: 3, stride_a: 257,
     stride_b: 259, stride_c: 261}

  - {<<: *gemm, name: scaled, m: 35, n: 34, k: 33, alpha: [0, -1.5], beta: 0.75}
  - {<<: *gemm, name: fused, m: 35, n: 34, k: 33, beta: 1, bias: true, activation: gelu-erf}

  - {<<: *conv, name: one-pixel, in_channels: 1, out_channels: 1, height: 1, width: 1, kernel: 1}
  - {<<: *conv, name: 3x3, batch: 2, kernel: 3, pad: 1, dtype: *types}
  - {<<: *conv, name: 1x1, batch: 3, in_channels: 33, out_channels: 65, kernel: 1, stride: [1, 2]}
  - {<<: *conv, name: padded-1x1, kernel: 1, pad: 3}
  - {<<: *conv, name: whole-image, kernel_h: 11, kernel_w: 13}
  - {<<: *conv, name: one-dimension, height: 1, width: 131, kernel_h: 1, kernel_w: 5, pad_left: 2}
  - {<<: *conv, name: first-layer, in_channels: 3, out_channels: 16, kernel: 7, stride: 2, pad: 3}
  - {<<: *conv, name: many-channels, in_channels: 40, out_channels: 130, kernel: 3, pad: 1}
  - {<<: *conv, name: padded-channels, in_channels: 245, height: 3, width: 5, kernel: 2}

  - {<<: *conv, name: axes-differ, kernel_h: 2, kernel_w: 3, stride_h: 3, stride_w: 2,
     dilation_h: 2, dilation_w: 3}
  - {<<: *conv, name: four-pads, kernel: 3, pad_top: 0, pad_left: 1, pad_bottom: 2, pad_right: 5}
  - {<<: *conv, name: stride-over-kernel, kernel: 2, stride: 5}
  - {<<: *conv, name: same, kernel: 4, stride: 2, auto_pad: [same-upper, same-lower]}

  - {<<: *conv, name: groups, batch: 2, in_channels: 9, out_channels: 15, groups: 3, kernel: 3}
  - {<<: *conv, name: depthwise, out_channels: 5, groups: 5, kernel: 3, pad: 1, stride: [1, 2]}
  - {<<: *conv, name: depthwise-pairs, batch: 2, out_channels: 5, groups: 5, height: 23, width: 14,
     kernel: 3, pad: 1, residual: true}
  - {<<: *conv, name: depthwise-odd-rows, batch: 3, out_channels: 5, groups: 5, height: 23, width: 19,
     kernel: 3, pad: 1, bias: true, dtype: [f16, bf16]}
  - {<<: *conv, name: multiplier, out_channels: 15, groups: 5, kernel: 5, pad: 4, dilation: 2}

  - {<<: *conv, name: fused-conv, batch: 2, kernel: 3, pad: 1, bias: true, residual: true,
     activation: "leaky-relu:0.1", dtype: *types}

  - {op: filter, name: ragged-image, width: 131, height: 67, pitch: 532, radius: 2,
     pixel: [rgba8, r32f], border: reflect}
  - {op: filter, name: aligned-image, width: 132, height: 70, pitch: 544, radius: 3, border: zero,
     keep_alpha: true}
  - {op: filter, name: beyond-the-image, width: 4, height: 3, radius: 17, pixel: r32f, border: wrap}
  - {op: filter, name: oblong-weights, width: 33, height: 18, kind: custom, kernel_h: 5, kernel_w: 1}

  - {<<: *attention, name: one-key, heads: 1, kv_heads: 1, queries: 1, keys: 1, head_dim: 1}
  - {<<: *attention, name: ragged-heads, queries: [1, 19], head_dim: 24, value_dim: 40, batch: 2,
     causal: true, capacity: 80, layout: bshd}
  - {<<: *attention, name: more-queries-than-keys, queries: 21, keys: 9, causal: true, dtype: bf16,
     dtype_o: bf16}
  - {<<: *attention, name: window, window: 13, head_dim: 7, dtype: f32}
  - {<<: *attention, name: every-step, mask: true, alibi: 8, softcap: 20, sinks: true, scale: 0.3}
  - {<<: *attention, name: quantised-cache, queries: 2, dtype_k: q8_0, dtype_v: q4_1}
