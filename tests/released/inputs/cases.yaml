# Each type, epilogue and kind of filter once. The deterministic cases give the digests.
name: released
defaults: {mode: deterministic}
cases:
  - {op: gemm, name: "=plain, \"é\"", m: 9, n: 7, k: 33, mode: [fast, deterministic], count: 3,
     tags: [small], threshold: 10%}
  - {op: gemm, m: 5, n: 6, k: 19, dtype: f16, trans_a: true, alpha: 0.5, beta: -1, fill: positive}
  - {op: gemm, m: 4, n: 5, k: 16, dtype: bf16, trans_b: true, batch: 2, stride_b: 0, ldc: 7,
     bias: true, activation: gelu-tanh, seed: 7}
  - {op: gemm, m: 3, n: 3, k: 3, mode: fast, variant: fallback, no_matrix_units: true, verify: off}
  - {op: conv, batch: 2, in_channels: 4, height: 7, width: 6, out_channels: 6, kernel: 3, pad: 1,
     groups: 2, bias: true, residual: true, activation: "clip:0:6"}
  - {op: conv, in_channels: 3, height: 9, width: 9, out_channels: 4, kernel: 3, stride: 2,
     dilation_h: 2, auto_pad: same-upper, dtype: [f16, bf16]}
  - {op: filter, width: 17, height: 9, radius: 2, pixel: [rgba8, r32f]}
  - {op: filter, width: 11, height: 8, kind: custom, kernel_h: 3, kernel_w: 5, border: zero}
  - {op: conv, unsupported: ic2id4oc2kd1, reason: "list:1:1: 3-D convolution is not supported"}
