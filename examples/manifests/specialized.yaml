# Sizes as specialization constants, and a sweep over tiles that are macros.
parameters: {WIDTH: [8, 16], ROWS: [2, 4]}
requires:
  - dtype_a == f32 && dtype_b == f32 && dtype_c == f32 && dense && no_epilogue && batch == 1
  - trans_a == false && trans_b == false
  - m % ROWS == 0 && n % 4 == 0
passes:
  - source: specialized.comp
    buffers: [a, b, c]
    spec: {0: m, 1: n, 2: k}
    groups: [ceil(n / 4 / WIDTH), m / ROWS]
