# Each variant is compiled for the first of these that it takes, and each shader at least once.
cases:
  - {op: gemm, m: 4096, n: 4096, k: 4096, dtype: [f32, f16, bf16, s8]}
  - {op: gemm, m: 64, n: 4096, k: 4096, dtype: [f16, bf16], dtype_b: q4_k}
  - {op: gemm, m: 64, n: 768, k: 2048, dtype: [f16, bf16, s8], trans_b: true, experts: 8}
  - {op: gemm, m: 64, n: 768, k: 2048, dtype: [f16, bf16], dtype_b: q4_k, experts: 8}
  - {op: gemm, m: 4, n: 4096, k: 4096, dtype_b: q4_k, narrow_to: [q8, none]}
  - {op: gemm, m: 4, n: 768, k: 2048, dtype_b: q4_k, narrow_to: q8, experts: 8}
  - {op: conv, batch: 32, in_channels: 128, height: 28, width: 28, out_channels: 128,
     kernel: [3, 1], auto_pad: same-upper, groups: [1, 128], dtype: [f32, f16, bf16]}
  - {op: conv, batch: 32, in_channels: 128, height: 28, width: 28, out_channels: 128, kernel: 3,
     pad: 1, layout: nhwc, dtype: [f16, bf16]}
  - {op: conv, batch: 32, in_channels: 128, height: 28, width: 28, out_channels: 128, kernel: 3,
     pad: 1, layout: nhwc, dtype: f16, groups: 128, direction: backward-weights}
  - {op: conv, batch: 32, in_channels: 3, height: 224, width: 224, out_channels: 64, kernel: 7,
     stride: 2, pad: 3, dtype: [f16, bf16]}
  - {op: attention, heads: 32, kv_heads: 8, queries: [512, 1], keys: 16384, head_dim: 64, mask: true,
     dtype: [f16, bf16]}
  - {op: filter, width: 1920, height: 1080, kind: gaussian, radius: [1, 8]}
