passes:
  - source: a.cu
    template: [float, 16]
    variables: {weights: b}
    arguments: [[m, k, address(a)], c, n]
    threads: [32, 4]
    shared_bytes: 4 * k
    options: [--use_fast_math]
