parameters: {SLICES: [2, 4], TILE: 8}
include: [.]
defines: {TYPE: 'dtype_a == f16 ? "float16_t" : "float"'}
requires: [dense && no_epilogue, k % SLICES == 0]
scratch: {partial: 4 * m * n * SLICES}
passes:
  - source: a.comp
    buffers: [a, b, partial]
    push: [m, address(c) + 4, alpha]
    spec: {0: TILE}
    groups: [ceil(n / TILE), m, SLICES]
  - {source: a.comp, buffers: [partial, c], clear: [partial], subgroup_size: 32}
