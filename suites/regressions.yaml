# Small problems of the kinds on which other GPU libraries have shipped wrong results. Each tag
# names a kind; docs/internals/testing.md lists them, with the tests of those that are not problems.
# The ones marked as large are slow on a software driver.
name: regressions
defaults: {iterations: 1}
cases:
  - {op: gemm, tags: grid-limit, m: 2, n: 2, k: 2, batch: 65537}
  - {op: gemm, tags: grid-limit-large, m: 1, n: 8388609, k: 1}
  - {op: gemm, tags: grid-limit-large, m: 8388609, n: 1, k: 1}
  - {op: conv, tags: grid-limit, in_channels: 1, height: 1, width: 3, out_channels: 65537,
     kernel_h: 1, kernel_w: 3, pad_left: 1, pad_right: 1}

  - {op: gemm, tags: subgroup-size, dtype: f16, m: 64, n: 45, k: 128, batch: 8, stride_a: 0,
     variant: all}

  - {op: gemm, tags: race, dtype: f16, m: 33, n: 33, k: 64, beta: 1, repeat: 200, variant: all}
  - {op: gemm, tags: race-large, m: 1500, n: 384, k: 384, repeat: 200}

  - {op: gemm, tags: edge-read, m: 2, n: 5, k: 8, lda: 11, ldb: 8, ldc: 8, variant: all}
  - {op: gemm, tags: edge-read, m: 17, n: 9, k: 33, lda: 36, ldb: 12, ldc: 12, variant: all}

  - {op: gemm, tags: end-of-k, m: [1, 16], n: 16, k: ["1:130", "1023:1025", 4099], batch: 3,
     alpha: 2, beta: -1}

  - &strides {op: gemm, tags: stride, dtype: f16, m: 48, n: 80, k: 32, lda: 40, ldb: 96, ldc: 104}
  - {<<: *strides, lda: 33, ldb: 83, ldc: 85}
  - {<<: *strides, trans_a: true, lda: 56}
  - {<<: *strides, trans_a: true, lda: 49, ldb: 83, ldc: 85}
  - {<<: *strides, trans_b: true, ldb: 48}
  - {<<: *strides, trans_b: true, lda: 33, ldb: 35, ldc: 85}
  - {<<: *strides, trans_a: true, trans_b: true, lda: 56, ldb: 48}
  - {<<: *strides, trans_a: true, trans_b: true, lda: 49, ldb: 35, ldc: 85}

  - {op: gemm, tags: alignment, dtype: f16, m: 32, n: 32, k: 32, batch: 3,
     stride_a: 1025, stride_b: 1027, stride_c: 1029, variant: all}
  - {op: gemm, tags: alignment, dtype: f16, m: 32, n: 32, k: 32,
     offset_a: 1, offset_b: 1, offset_c: 1}

  - {op: gemm, tags: matrix-miscompile, dtype: f16, m: 16, n: 64, k: 16, variant: all}

  - {op: gemm, tags: f16-accumulation, dtype: f16, m: 16, n: 16, k: 8192, fill: positive}

  - {op: gemm, tags: zero-factor, m: 1, n: 1, k: 1, alpha: [0, 1], beta: [0, 2]}

  - {op: gemm, tags: shared-operand, m: 4, n: 4, k: 4, batch: 2, stride_a: 0, stride_b: [0, 16]}

  # The second matrix lies past 2 GiB, then past 4 GiB. A device with smaller buffers must refuse.
  - {op: gemm, tags: 32-bit-wrap-large, m: 16, n: 16, k: 16, batch: 2,
     stride_a: [536870928, 1073741840]}

  - {op: conv, tags: geometry, batch: 2, in_channels: 3, height: 8, width: 10, out_channels: 5,
     kernel: 3, stride: 2, pad_bottom: 1, pad_right: 1, variant: all}
  - {op: conv, tags: geometry, in_channels: 1, height: 4, width: 4, out_channels: 1, kernel: 1,
     pad_bottom: 1, pad_right: 1}
  - {op: conv, tags: geometry, in_channels: 6, groups: 6, out_channels: 12, height: 11, width: 13,
     kernel: 3, stride_h: 2, dilation_w: 3, pad_top: 1, pad_bottom: 1, pad_left: 3, pad_right: 3,
     bias: true, residual: true, variant: all}

  - {op: gemm, tags: activation-overflow, m: 8, n: 64, k: 1, alpha: [100, 10000],
     activation: [sigmoid, tanh, silu, hard-swish, gelu-erf, gelu-tanh]}

  - {op: gemm, tags: shared-memory, m: 512, n: 512, k: 512}
  - {op: gemm, tags: shared-memory, dtype: f16, batch: 32, m: 77, n: 77, k: 80, trans_b: true}

  - {op: gemm, tags: watchdog-large, m: 1024, n: 1024, k: 1024, iterations: 100}
  - {op: gemm, tags: watchdog-large, m: 1, n: 1, k: 16777216, mode: deterministic}

  - {op: gemm, tags: cache, m: 1, n: 2048, k: 2048, cache: cold}

  - &tiny-image {op: filter, tags: image-borders, width: 1, height: 1, radius: 7, pitch: 80,
                 border: [clamp, zero, reflect, wrap], mode: deterministic}
  - {<<: *tiny-image, width: 2, height: 3}
  - {<<: *tiny-image, width: 17}
