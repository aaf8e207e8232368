# A template, whose argument is swept.
parameters: {TILE: [8, 16, 32]}
requires: [dense, batch == 1, "!trans_a && !trans_b", "!bias && activation == none"]
passes:
  - source: gemm.cu
    template: [TILE]
    arguments: [m, n, k, alpha, a, b, beta, c]
    threads: [TILE, TILE]
    groups: [ceil(n / TILE), ceil(m / TILE)]
