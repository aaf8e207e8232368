# Beside those of `headline` and `smoke`, the default kernels of these must not spill.
cases:
  - {op: gemm, m: [1, 16, 512], n: 14336, k: 4096, dtype: f16, dtype_b: q4_k}
  - {op: gemm, m: 4096, n: 4096, k: 4096, trans_b: true, dtype: s8, dtype_c: s32}
  - {op: filter, width: 1920, height: 1080, radius: [1, 8]}
