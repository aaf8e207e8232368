# Two passes, with a scratch buffer between them.
parameters: {SLICES: [2, 4], TILE: 8}
requires:
  - dtype_a == f32 && dtype_b == f32 && dtype_c == f32 && dense && no_epilogue && batch == 1
  - trans_a == false && trans_b == false
  - k % SLICES == 0
scratch: {partial: 4 * m * n * SLICES}
passes:
  - source: split.comp
    buffers: [a, b, partial]
    push: [m, n, k]
    spec: {0: TILE, 1: TILE}
    groups: [ceil(n / TILE), ceil(m / TILE), SLICES]
  - source: reduce.comp
    buffers: [partial, c]
    push: [m * n]
    groups: [ceil(m * n / 64)]
