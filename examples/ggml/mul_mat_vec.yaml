# ggml 0.27's product for up to 8 rows. Its A is our b, and its B is our a.
# GGML_SHADERS names the folder ggml/src/ggml-vulkan/vulkan-shaders of your llama.cpp.
parameters: {THREADS: 32, ROWS: 2}
defines:
  DATA_A_{dtype_b}: 1
  B_TYPE: 'dtype_a == f16 ? "float16_t" : "float"'
  B_TYPEV2: 'dtype_a == f16 ? "f16vec2" : "vec2"'
  B_TYPEV4: 'dtype_a == f16 ? "f16vec4" : "vec4"'
  D_TYPE: float
  FLOAT_TYPE: float
  FLOAT_TYPEV2: vec2
  # The other types have a file each.
  FILE_SUFFIX: >-
    dtype_b == f32 || dtype_b == f16 || dtype_b == bf16 || dtype_b == q1_0 || dtype_b == q2_0 ||
    dtype_b == q4_0 || dtype_b == q4_1 || dtype_b == q5_0 || dtype_b == q5_1 || dtype_b == q8_0 ||
    dtype_b == iq4_nl || dtype_b == mxfp4 || dtype_b == nvfp4 ? "" : "_" + dtype_b
requires:
  - m <= 8 && batch == 1 && experts == 0 && trans_b && trans_a == false && dense && no_epilogue
  - (dtype_a == f32 || dtype_a == f16) && dtype_c == f32
passes:
  - source: $GGML_SHADERS/mul_mat_vec{FILE_SUFFIX}.comp
    buffers: [b, a, c, c, c]  # The last two are for a fused bias.
    push: [k, k, k, n, 0, k, n, 0, 0, 1, 1, 1, 1]
    spec: {0: THREADS, 1: ROWS, 2: m}
    groups: [ceil(n / ROWS)]
