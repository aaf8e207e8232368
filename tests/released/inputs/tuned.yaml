cases:
  - {op: gemm, m: 8, n: 8, k: 8, mode: deterministic}
  - {op: filter, width: 16, height: 8, radius: 1}
