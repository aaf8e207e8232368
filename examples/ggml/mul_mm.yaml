# ggml 0.27's tiled product, with its medium tile. It rounds to f16, so it needs --narrow-to f16.
# GGML_SHADERS names the folder ggml/src/ggml-vulkan/vulkan-shaders of your llama.cpp.
defines:
  FLOAT16: 1
  FLOAT_TYPE: float16_t
  FLOAT_TYPEV2: f16vec2
  FLOAT_TYPEV4: f16vec4
  FLOAT_TYPEV8: f16mat2x4
  ACC_TYPE: 'accumulate == f16 ? "float16_t" : "float"'
  ACC_TYPEV2: 'accumulate == f16 ? "f16vec2" : "vec2"'
  B_TYPE: 'dtype_a == f16 ? "f16mat2x4" : "mat2x4"'
  B_TYPE_SCALAR: 'dtype_a == f16 ? "float16_t" : "float"'
  D_TYPE: float
  LOAD_VEC_B: 8
  LOAD_VEC_A: >-
    dtype_b == iq3_s || dtype_b == iq3_xxs || dtype_b == iq4_nl || dtype_b == mxfp4 ||
    dtype_b == nvfp4 ? 4 : 8
  # Types without a table of values share one build, and are told apart by ggml's number.
  TYPE_MACRO: >-
    dtype_b == q1_0 || dtype_b == q2_0 || dtype_b == q4_0 || dtype_b == q4_1 || dtype_b == q5_0 ||
    dtype_b == q5_1 || dtype_b == q8_0 || dtype_b == q2_k || dtype_b == q3_k || dtype_b == q4_k ||
    dtype_b == q5_k || dtype_b == q6_k || dtype_b == tq1_0 || dtype_b == tq2_0 ?
    "MULMAT_QUANT" : "DATA_A_" + dtype_b
  "{TYPE_MACRO}": 1
requires:
  - batch == 1 && experts == 0 && trans_b && trans_a == false && dense && no_epilogue
  - (dtype_a == f32 || dtype_a == f16) && dtype_b != bf16 && dtype_c == f32
  # ggml turns robust buffer access on, and lets a partial tile read beyond its tensor.
  - m % 64 == 0 && n % 64 == 0 && k % 64 == 0
passes:
  - source: $GGML_SHADERS/mul_mm.comp
    buffers: [b, a, c]
    push: [n, m, k, k, k, n, n * k, m * k, m * n, 0, 1, k, 1, 1, 1, 1]
    groups: [n / 64, m / 64]
    spec:
      0: 128  # Threads.
      1: 64  # A workgroup's tile, along n, m and k.
      2: 64
      3: 32
      4: 32  # A subgroup's tile, along n and m, and its steps along n.
      5: 32
      6: 2
      7: 4  # A thread's tile.
      8: 2
      9: 1
      10: 32
      11: 1  # Aligned loads.
      12: >-
        dtype_b == q4_0 ? 2 : dtype_b == q4_1 ? 3 : dtype_b == q5_0 ? 6 : dtype_b == q5_1 ? 7 :
        dtype_b == q8_0 ? 8 : dtype_b == q2_k ? 10 : dtype_b == q3_k ? 11 : dtype_b == q4_k ? 12 :
        dtype_b == q5_k ? 13 : dtype_b == q6_k ? 14 : dtype_b == tq1_0 ? 34 :
        dtype_b == tq2_0 ? 35 : dtype_b == q1_0 ? 41 : dtype_b == q2_0 ? 42 : 4
