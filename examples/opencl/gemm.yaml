# Local memory as an argument, and a swept workgroup.
parameters: {TILE: [8, 16]}
requires: [dense, batch == 1, "!trans_a && !trans_b", "!bias && activation == none"]
passes:
  - source: gemm.cl
    arguments: [m, n, k, alpha, a, b, beta, c, local(4 * TILE * TILE), local(4 * TILE * TILE)]
    threads: [TILE, TILE]
    groups: [ceil(n / TILE), ceil(m / TILE)]
