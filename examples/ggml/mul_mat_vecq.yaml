# ggml 0.27's integer dot path for up to 8 rows. It rounds a to 8 bits, so it needs --narrow-to q8.
# GGML_SHADERS names the folder ggml/src/ggml-vulkan/vulkan-shaders of your llama.cpp.
parameters: {THREADS: 32, ROWS: 1}
requires:
  - m <= 8 && batch == 1 && experts == 0 && trans_b && trans_a == false && dense && no_epilogue
  - dtype_a == f32 && dtype_c == f32
  - >-
    dtype_b == q2_0 || dtype_b == q4_0 || dtype_b == q4_1 || dtype_b == q5_0 || dtype_b == q5_1 ||
    dtype_b == q8_0 || dtype_b == q2_k || dtype_b == q3_k || dtype_b == q4_k || dtype_b == q5_k ||
    dtype_b == q6_k || dtype_b == mxfp4 || dtype_b == iq1_s || dtype_b == iq1_m || dtype_b == iq4_xs
scratch: {rounded: 144 * ceil(m * k / 128)}  # Four blocks of q8_1 lie together.
passes:
  - source: $GGML_SHADERS/quantize_q8_1.comp
    defines: {QBLOCK_X4: 1}
    buffers: [a, rounded]
    push: [m * k, ceil(m * k / 128)]
    spec: {0: 32}
    groups: [ceil(m * k / 128)]
  - source: $GGML_SHADERS/mul_mat_vecq.comp
    defines:
      DATA_A_{dtype_b}: 1
      D_TYPE: float
      FLOAT_TYPE: float
      FLOAT_TYPEV2: vec2
      ACC_TYPE: float
    buffers: [b, rounded, c, c, c]  # The last two are for a fused bias.
    push: [k, k, k, n, 0, k, n, 0, 0, 1, 1, 1, 1]
    spec: {0: THREADS, 1: ROWS, 2: m}
    groups: [ceil(n / ROWS)]
