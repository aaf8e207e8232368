# Include folders, types as macros, and buffers and push constants in the shader's own order.
parameters: {BLOCK: 32}
include: [include]
defines:
  TOKEN_TYPE: 'dtype_a == f16 ? "float16_t" : "float"'
  WEIGHT_TYPE: 'dtype_b == f16 ? "float16_t" : "float"'
requires:
  - (dtype_a == f16 || dtype_a == f32) && (dtype_b == f16 || dtype_b == f32) && dtype_c == f32
  - trans_b && trans_a == false && batch == 1 && offset_a + offset_b + offset_c == 0
  - alpha != 0 && beta == 0 && bias == false && activation == none
passes:
  - source: engine.comp
    buffers: [b, a, c]
    push: [n, k, ldb, lda, ldc, alpha]
    spec: {0: BLOCK}
    groups: [ceil(n / BLOCK), m]
