# The problems behind the figures in docs/performance.md.
name: headline
cases:
  - {op: gemm, name: f32-4096, m: 4096, n: 4096, k: 4096, trans_b: true}
  - {op: gemm, name: f32-4096-plain, m: 4096, n: 4096, k: 4096, trans_b: true, no_matrix_units: true}
  - {op: gemm, name: f32-4096-deterministic, m: 4096, n: 4096, k: 4096, trans_b: true, mode: deterministic}
  - {op: gemm, name: f16-4096, m: 4096, n: 4096, k: 4096, trans_b: true, dtype: f16}
  - {op: gemm, name: bf16-4096, m: 4096, n: 4096, k: 4096, trans_b: true, dtype: bf16}
  - {op: gemm, name: f16-8192, m: 8192, n: 8192, k: 8192, trans_b: true, dtype: f16}
  - {op: gemm, name: f16-1024, m: 1024, n: 1024, k: 1024, trans_b: true, dtype: f16}
  - {op: gemm, name: f16-4095, m: 4095, n: 4095, k: 4095, trans_b: true, dtype: f16}
  - {op: gemm, name: f16-rows, m: [1, 16, 512], n: 14336, k: 4096, trans_b: true, dtype: f16}
  - {op: gemm, name: f16-deep, m: 64, n: 64, k: 65536, trans_b: true, dtype: f16}

  - &conv {op: conv, name: 3x3-56, batch: 32, dtype: [f32, f16],
           in_channels: 64, out_channels: 64, height: 56, width: 56, kernel: 3, pad: 1}
  - {<<: *conv, name: 3x3-28, in_channels: 128, out_channels: 128, height: 28, width: 28}
  - {<<: *conv, name: 3x3-14, in_channels: 256, out_channels: 256, height: 14, width: 14}
  - {<<: *conv, name: 1x1-56, in_channels: 256, kernel: 1, pad: 0}
  - {<<: *conv, name: 7x7-224, in_channels: 3, height: 224, width: 224, kernel: 7, stride: 2, pad: 3}
  - {<<: *conv, name: depthwise-56, in_channels: 144, out_channels: 144, groups: 144}
