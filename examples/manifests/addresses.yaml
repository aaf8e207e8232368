# A uniform block, with the buffers' device addresses in it.
requires:
  - dtype_a == f32 && dtype_b == f32 && dtype_c == f32 && dense && batch == 1
  - trans_a == false && trans_b == false && bias == false && activation == none
passes:
  - source: addresses.comp
    buffers:
      - uniform: [m, n, k, address(a), address(b), address(c), alpha, beta]
    groups: [ceil(n / 8), ceil(m / 8)]
